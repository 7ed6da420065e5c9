import { Pencil, Undo2 } from "lucide-react";
import { useOptimistic, useState, useTransition } from "react";
import { graphql, useAction } from "@/api";
import type { ProposalFragment } from "@/gql/graphql";
import { plural } from "@/lib/format";
import { Badge, Button, Card, Checkbox, DiffLayout, Empty, Status } from "@/ui";
import { RefusedIdeas } from "../suggestions/Evidence";
import { Proposal, ProposalMarks } from "../suggestions/Proposal";
import { WordingDialog } from "../suggestions/WordingDialog";
import { type Attempt, isWorking, lastAttempt, type Session } from "./session";
import { Topics } from "./Topics";
import { Working } from "./Working";

const Choose = graphql(`
  mutation SessionChangesSelect($id: ID!, $changes: [ID!]!) {
    sessionChangesSelect(id: $id, changes: $changes) { userErrors { code field message } }
  }
`);

const Reword = graphql(`
  mutation SessionChangeReword($id: ID!, $change: ID!, $text: String) {
    sessionChangeReword(id: $id, change: $change, text: $text) { userErrors { code field message } }
  }
`);

export function Changes({ session }: { session: Session }) {
  const last = lastAttempt(session);
  if (session.step === "CHANGES" && isWorking(session))
    return (
      <Working
        title="Writing changes"
        done={last.request?.stepsDone}
        total={last.request?.stepsPlanned}
      />
    );
  const atHalt = session.step === "CHANGES" && session.status === "WAITING";
  const attempts = atHalt
    ? [last]
    : session.attempts
        .filter((each) => each.changes.length || each.request?.status === "COMPLETED")
        .toReversed();
  const drafted = session.topics.some((each) => each.topic.draft);
  return (
    <div className={drafted ? "with-aside" : undefined}>
      <div className="stack">
        {attempts.map((attempt) => (
          <AttemptChanges
            key={attempt.number}
            session={session}
            attempt={attempt}
            open={atHalt && session.canSteer}
          />
        ))}
      </div>
      {drafted && <Topics session={session} onlyDrafted />}
    </div>
  );
}

function AttemptChanges({
  session,
  attempt,
  open,
}: {
  session: Session;
  attempt: Attempt;
  open: boolean;
}) {
  const { changes, request, note, number, verdict } = attempt;
  const choose = useAction(Choose);
  const [, startTransition] = useTransition();
  const [selected, showSelected] = useOptimistic(
    changes.filter((each) => each.selected).map((each) => each.suggestion.id),
  );
  function toggle(id: string) {
    const next = selected.includes(id) ? selected.filter((each) => each !== id) : [...selected, id];
    startTransition(async () => {
      showSelected(next);
      await choose.run({ id: session.id, changes: next });
    });
  }
  const prefix = session.attempts.length > 1 ? `Attempt ${number}: ` : "";
  return (
    <Card
      flush
      title={`${prefix}${plural(changes.length, "change")} proposed, ${selected.length} in the test`}
      description={`From ${plural(request?.answersRead ?? 0, "answer")}.${note ? ` The note to the improver: “${note}”` : ""}`}
      actions={
        <>
          {verdict && <Status value={verdict} />}
          <DiffLayout />
        </>
      }
      footer={!!request?.refused.length && <RefusedIdeas ideas={request.refused} />}
    >
      {!changes.length && <Empty title="No change was found">{request?.summary}</Empty>}
      {changes.map(({ suggestion }, index) => {
        const included = selected.includes(suggestion.id);
        const only = included && selected.length === 1;
        return (
          <article key={suggestion.id} className="change stack" aria-label={`Change ${index + 1}`}>
            <div className="row">
              <h3>
                {index + 1}. {suggestion.title}
              </h3>
              <ProposalMarks suggestion={suggestion} />
              {!included && <Badge>Not in the test</Badge>}
            </div>
            <Proposal suggestion={suggestion} />
            {open && (
              <div className="row between">
                <Checkbox
                  label={`Include change ${index + 1} in the test`}
                  hint={only && changes.length > 1 && "At least one change stays in."}
                  checked={included}
                  disabled={only}
                  onChange={() => toggle(suggestion.id)}
                />
                {suggestion.editable && <Rewording id={session.id} suggestion={suggestion} />}
              </div>
            )}
          </article>
        );
      })}
    </Card>
  );
}

function Rewording({ id, suggestion }: { id: string; suggestion: ProposalFragment }) {
  const [editing, setEditing] = useState(false);
  const reword = useAction(Reword, { inline: true });
  const restore = useAction(Reword);
  const change = suggestion.id;
  return (
    <div className="row">
      {suggestion.reworded && (
        <Button
          small
          variant="ghost"
          icon={Undo2}
          pending={restore.pending}
          onClick={() => restore.run({ id, change, text: null })}
        >
          Back to the proposed wording
        </Button>
      )}
      <Button small icon={Pencil} onClick={() => setEditing(true)}>
        Change the wording
      </Button>
      {editing && (
        <WordingDialog
          suggestion={suggestion}
          submit="Test my wording"
          action={reword}
          onSubmit={(text) => reword.run({ id, change, text })}
          onClose={() => setEditing(false)}
        />
      )}
    </div>
  );
}
