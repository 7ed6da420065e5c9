import { Ban, Play, Scale } from "lucide-react";
import { useState } from "react";
import { graphql, useAction, useLive } from "@/api";
import { plural } from "@/lib/format";
import { Button, Card, FormDialog, PricedAction } from "@/ui";

const CancelRun = graphql(`
  mutation EvalCancel($id: ID!) { evalRunCancel(id: $id) { userErrors { code field message } } }
`);

const Rest = graphql(`
  query EvalRest($id: ID!) {
    node(id: $id) {
      __typename
      ... on EvalRun {
        resumeEstimate { likelyUsd atMostUsd priced tries }
        regradeEstimate { likelyUsd atMostUsd priced tries }
      }
    }
  }
`);

const Resume = graphql(`
  mutation EvalResume($id: ID!, $moreUsd: Decimal) {
    evalRunResume(id: $id, moreUsd: $moreUsd) { userErrors { code field message } }
  }
`);

const Regrade = graphql(`
  mutation EvalRegrade($id: ID!, $confirmedUsd: Decimal!) {
    evalRunRegrade(id: $id, confirmedUsd: $confirmedUsd) { userErrors { code field message } }
  }
`);

export function Cancel({ id }: { id: string }) {
  const [open, setOpen] = useState(false);
  const cancel = useAction(CancelRun, { inline: true });
  return (
    <>
      <Button icon={Ban} onClick={() => setOpen(true)}>
        Cancel run
      </Button>
      {open && (
        <FormDialog
          danger
          title="End this run for good?"
          description="It ends without a verdict. Its results and costs stay."
          submit="End the run"
          action={cancel}
          onSubmit={() => cancel.run({ id })}
          onClose={() => setOpen(false)}
        />
      )}
    </>
  );
}

/** Offers to make up for the tries that lack an answer or a grade. */
export function CatchUp({ id }: { id: string }) {
  const { data, error } = useLive(Rest, { id }, { when: (change) => change.topic === id });
  const resume = useAction(Resume, { inline: true });
  const regrade = useAction(Regrade, { inline: true });
  if (data?.node?.__typename !== "EvalRun") return null;
  const { resumeEstimate: rest, regradeEstimate: ungraded } = data.node;
  return (
    <Card
      title={
        rest?.tries
          ? `${plural(rest.tries, "try", "tries")} without an answer or a grade`
          : "This run has not finished"
      }
      description={rest ? "Stored answers are kept, and are not bought again." : error?.message}
    >
      {rest && (
        <div className="row top">
          <PricedAction
            icon={Play}
            estimate={rest}
            action={resume}
            onConfirm={(moreUsd) => resume.run({ id, moreUsd })}
          >
            Resume
          </PricedAction>
          {!!ungraded?.tries && (
            <PricedAction
              variant="secondary"
              icon={Scale}
              estimate={ungraded}
              action={regrade}
              onConfirm={(confirmedUsd) => regrade.run({ id, confirmedUsd })}
            >
              Grade {plural(ungraded.tries, "answer")} again
            </PricedAction>
          )}
        </div>
      )}
    </Card>
  );
}
