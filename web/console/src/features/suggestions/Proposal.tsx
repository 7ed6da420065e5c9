import { KeyRound, Lightbulb, PencilLine } from "lucide-react";
import { graphql } from "@/api";
import type { ProposalFragment } from "@/gql/graphql";
import { money, plural } from "@/lib/format";
import { Badge, Code, Diff, Disclosure, Facts, Notice } from "@/ui";
import { Quotes } from "./Evidence";
import "./suggestions.css";

graphql(`
  fragment Proposal on Suggestion {
    id state kind title rationale expectedEffect unsupported droppedQuotes
    passage replacement reworded editable widensAccess addsAccessTo addsApprovals
    quotes { ...Quoted }
    diff { ...DiffLine }
    change {
      __typename
      ... on NewSkill { name description body answers isIdea }
      ... on ModelChange { before after costPerRun { runs rough beforeUsd afterUsd } }
    }
  }
`);

type Props = { suggestion: ProposalFragment };

export function ProposalMarks({ suggestion: { reworded, widensAccess, change } }: Props) {
  return (
    <>
      {reworded && <Badge icon={PencilLine}>Reworded</Badge>}
      {widensAccess && (
        <Badge tone="warn" icon={KeyRound}>
          Widens access
        </Badge>
      )}
      {change.__typename === "NewSkill" && change.isIdea && <Badge icon={Lightbulb}>Idea</Badge>}
    </>
  );
}

/** What a suggestion changes and why, wherever it is shown. `explained` unfolds the why. */
export function Proposal({ suggestion, explained }: Props & { explained?: boolean }) {
  const { expectedEffect, rationale, quotes, droppedQuotes } = suggestion;
  const why = quotes.length ? `Why, with ${plural(quotes.length, "quote")}` : "Why";
  return (
    <>
      <Substance suggestion={suggestion} />
      {expectedEffect && (
        <p>
          <span className="strong">Should fix: </span>
          {expectedEffect}
        </p>
      )}
      <Cautions suggestion={suggestion} />
      <Disclosure summary={why} open={explained}>
        <p className="prewrap">{rationale}</p>
        <Quotes quotes={quotes} dropped={droppedQuotes} />
      </Disclosure>
    </>
  );
}

function Substance({ suggestion: { change, diff } }: Props) {
  if (change.__typename === "NewSkill")
    return (
      <>
        <p>{change.description}</p>
        <Code value={change.body} />
        <p className="muted small">
          This procedure was found in {plural(change.answers, "answer")}.
        </p>
      </>
    );
  if (change.__typename !== "ModelChange") return <Diff lines={diff} />;
  const { runs, rough, beforeUsd, afterUsd } = change.costPerRun;
  return (
    <Facts
      items={{
        [`Today: ${change.before}`]: beforeUsd ? `${money(beforeUsd)} a run` : "Cost unknown",
        [`Proposed: ${change.after}`]: afterUsd ? `${money(afterUsd)} a run` : "Cost unknown",
        [rough ? "A rough estimate from" : "Estimated from"]: plural(runs, "recent run"),
      }}
    />
  );
}

function Cautions({ suggestion: { addsAccessTo, addsApprovals, unsupported } }: Props) {
  return (
    <>
      {addsAccessTo.length > 0 && (
        <Notice tone="warn">The agent would also reach: {addsAccessTo.join(", ")}.</Notice>
      )}
      {addsApprovals.length > 0 && (
        <Notice>
          These tools will ask a person first, even after an undo: {addsApprovals.join(", ")}.
        </Notice>
      )}
      {unsupported.length > 0 && (
        <Notice tone="warn" title="Check these facts">
          Neither the evidence nor the agent mentions: {unsupported.join(", ")}.
        </Notice>
      )}
    </>
  );
}
