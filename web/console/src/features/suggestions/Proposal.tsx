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

/** What a suggestion changes and why, wherever it is shown. `explained` sets the why beside it. */
export function Proposal({ suggestion, explained }: Props & { explained?: boolean }) {
  const { expectedEffect, rationale, quotes, droppedQuotes } = suggestion;
  const why = (
    <>
      <p className="prewrap">{rationale}</p>
      <Quotes quotes={quotes} dropped={droppedQuotes} />
    </>
  );
  return (
    <div className={explained ? "with-aside" : "stack tight"}>
      <div className="proposal stack">
        <Substance suggestion={suggestion} />
        <Expected effect={expectedEffect} />
        <Cautions suggestion={suggestion} />
      </div>
      {explained ? (
        <div className="proposal-why stack">
          <h5 className="muted small">Why</h5>
          {why}
        </div>
      ) : (
        <Disclosure summary={quotes.length ? "Why, and the evidence" : "Why"}>{why}</Disclosure>
      )}
    </div>
  );
}

export function Expected({ effect }: { effect?: string | null }) {
  return (
    effect && (
      <p className="prewrap">
        <span className="muted">Expected:</span> {effect}
      </p>
    )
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
