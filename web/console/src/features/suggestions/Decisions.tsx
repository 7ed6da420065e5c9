import { Check, Pencil, Plus, Undo2, X } from "lucide-react";
import { useState } from "react";
import { graphql, useAction } from "@/api";
import type { DecidableFragment } from "@/gql/graphql";
import { Button, Notice, Status, Time } from "@/ui";
import { Expandable } from "./Expandable";
import { Proposal, ProposalMarks } from "./Proposal";
import { SkillDialog } from "./SkillDialog";
import { WordingDialog } from "./WordingDialog";

graphql(`
  fragment Decidable on Suggestion {
    ...Proposal
    fitsDraft decidedAt
    decidedBy { name }
    acceptBlocked { message } editBlocked { message }
    createSkillBlocked { message }
    dismissBlocked { message }
    undoBlocked { message }
  }
`);

const Accept = graphql(`
  mutation SuggestionAccept($id: ID!) { suggestionAccept(id: $id) { userErrors { code field message } } }
`);

const Edit = graphql(`
  mutation SuggestionEdit($id: ID!, $text: String!) {
    suggestionEdit(id: $id, text: $text) { userErrors { code field message } }
  }
`);

const Dismiss = graphql(`
  mutation SuggestionDismiss($id: ID!) { suggestionDismiss(id: $id) { userErrors { code field message } } }
`);

const Undo = graphql(`
  mutation SuggestionUndo($id: ID!) { suggestionUndo(id: $id) { userErrors { code field message } } }
`);

type Props = { suggestion: DecidableFragment };

export function WaitingSuggestion({ suggestion }: Props) {
  const { id, change, title, fitsDraft, editable } = suggestion;
  const [editing, setEditing] = useState(false);
  const accept = useAction(Accept, { done: "Written into the draft" });
  const edit = useAction(Edit, { inline: true, done: "Your wording is in the draft" });
  const dismiss = useAction(Dismiss, { done: "Dismissed. It will not be suggested again" });
  const skill = change.__typename === "NewSkill" ? change : null;
  const blocked = (skill?.isIdea ? suggestion.createSkillBlocked : suggestion.acceptBlocked)
    ?.message;
  const open = () => setEditing(true);
  const close = () => setEditing(false);
  return (
    <article className="change stack" aria-label={title}>
      <div className="row">
        <h4>{title}</h4>
        <ProposalMarks suggestion={suggestion} />
        {!fitsDraft && <Status value="STALE">No longer fits the draft</Status>}
      </div>
      <Proposal suggestion={suggestion} explained />
      {blocked && <Notice tone="neutral">{blocked}</Notice>}
      <div className="row">
        {skill?.isIdea ? (
          <Button variant="primary" icon={Plus} blocked={blocked} onClick={open}>
            Create skill
          </Button>
        ) : (
          <Button
            variant="primary"
            icon={Check}
            blocked={blocked}
            pending={accept.pending}
            onClick={() => accept.run({ id })}
          >
            Accept
          </Button>
        )}
        {(skill ? !skill.isIdea : editable) && (
          <Button
            icon={Pencil}
            blocked={skill ? blocked : suggestion.editBlocked?.message}
            onClick={open}
          >
            Edit
          </Button>
        )}
        <Button
          variant="ghost"
          icon={X}
          blocked={suggestion.dismissBlocked?.message}
          pending={dismiss.pending}
          onClick={() => dismiss.run({ id })}
        >
          Dismiss
        </Button>
      </div>
      {editing && skill && <SkillDialog id={id} skill={skill} onClose={close} />}
      {editing && !skill && (
        <WordingDialog
          suggestion={suggestion}
          submit="Accept my wording"
          action={edit}
          onSubmit={(text) => edit.run({ id, text })}
          onClose={close}
        />
      )}
    </article>
  );
}

export function DecidedSuggestion({ suggestion }: Props) {
  const { id, title, state, expectedEffect, rationale, decidedBy, decidedAt } = suggestion;
  const undo = useAction(Undo, { done: "Back under To review" });
  const blocked = suggestion.undoBlocked?.message;
  return (
    <Expandable
      summary={
        <>
          <span className="strong">{title}</span>
          <span className="muted truncate grow">{expectedEffect || rationale}</span>
          <Status value={state} />
        </>
      }
    >
      <Proposal suggestion={suggestion} />
      {blocked && <Notice tone="neutral">{blocked}</Notice>}
      <div className="row">
        <Button
          icon={Undo2}
          blocked={blocked}
          pending={undo.pending}
          onClick={() => undo.run({ id })}
        >
          Undo
        </Button>
        <span className="muted small">
          Decided {decidedBy && `by ${decidedBy.name}`} <Time at={decidedAt} />
        </span>
      </div>
    </Expandable>
  );
}
