import { ThumbsDown, ThumbsUp } from "lucide-react";
import { useState } from "react";
import { graphql, useAction } from "@/api";
import type { RunPageFragment, Thumb } from "@/gql/graphql";
import { Badge, Button, Card, FormDialog, Textarea, Time } from "@/ui";

const Rate = graphql(`
  mutation ActivityRate($agent: ID!, $run: ID!, $thumb: Thumb!, $comment: String) {
    runRate(agent: $agent, run: $run, thumb: $thumb, comment: $comment) { userErrors { code field message } }
  }
`);

export function ThumbBadge({ thumb }: { thumb: Thumb }) {
  return thumb === "UP" ? (
    <Badge tone="good" icon={ThumbsUp}>
      Good
    </Badge>
  ) : (
    <Badge tone="bad" icon={ThumbsDown}>
      Bad
    </Badge>
  );
}

export function Ratings({ run }: { run: RunPageFragment }) {
  const [complaining, setComplaining] = useState(false);
  const praise = useAction(Rate, { done: "Rated as good" });
  const complain = useAction(Rate, { done: "Rated as bad", inline: true });
  const target = run.agent?.permissions.includes("RUNS_RECORD") && {
    agent: run.agent.id,
    run: run.id,
  };
  const buttons = target && (
    <>
      <Button
        small
        icon={ThumbsUp}
        pending={praise.pending}
        onClick={() => praise.run({ ...target, thumb: "UP" })}
      >
        Rate as good
      </Button>
      <Button small icon={ThumbsDown} onClick={() => setComplaining(true)}>
        Rate as bad
      </Button>
    </>
  );
  return (
    <Card title="Ratings" footer={buttons}>
      {!run.ratings.length && <p className="muted">Nobody has rated this answer.</p>}
      {run.ratings.map((rating, index) => (
        <div key={index} className="stack tight">
          <div className="row between">
            <ThumbBadge thumb={rating.thumb} />
            <span className="muted small">
              <Time at={rating.createdAt} />
            </span>
          </div>
          {rating.comment && <p className="prewrap">{rating.comment}</p>}
        </div>
      ))}
      {complaining && target && (
        <FormDialog
          title="Rate as bad"
          submit="Rate"
          action={complain}
          onClose={() => setComplaining(false)}
          onSubmit={(values) =>
            complain.run({ ...target, thumb: "DOWN", comment: values.optional("comment") })
          }
        >
          <Textarea
            name="comment"
            label="What was wrong?"
            hint="Optional. The improver learns most from a comment that gives the right answer."
          />
        </FormDialog>
      )}
    </Card>
  );
}
