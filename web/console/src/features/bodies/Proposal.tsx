import { Check, X } from "lucide-react";
import { useState } from "react";
import { Link } from "react-router";
import { graphql, useAction } from "@/api";
import { Reach } from "@/features/knowledge/Reach";
import { Quotes } from "@/features/suggestions/Evidence";
import { Expected } from "@/features/suggestions/Proposal";
import type { BodyProposalDetailFragment } from "@/gql/graphql";
import { to } from "@/lib/addresses";
import {
  Button,
  Card,
  Diff,
  DiffLayout,
  Disclosure,
  FormDialog,
  Notice,
  Progress,
  Status,
  Time,
} from "@/ui";
import { useBody } from "./Body";
import { CheckProposal } from "./CheckProposal";

graphql(`
  fragment BodyProposalDetail on BodyProposal {
    id revision rationale expectedEffect unsupported droppedQuotes
    diff { ...DiffLine }
    quotes { ...Quoted }
    effects { ...Reach }
    applyBlocked { message }
    checks { id status reason triesDone triesPlanned createdAt agent { name } comparison { verdict summary } suiteVerdict { text } }
  }
`);

const Apply = graphql(`
  mutation BodyProposalApply($id: ID!, $revision: Int!) {
    bodyProposalApply(id: $id, revision: $revision) { userErrors { code field message } }
  }
`);

const Discard = graphql(`
  mutation BodyProposalDiscard($id: ID!, $revision: Int!) {
    bodyProposalDiscard(id: $id, revision: $revision) { userErrors { code field message } }
  }
`);

type Props = { proposal: BodyProposalDetailFragment };

export function Proposal({ proposal }: Props) {
  const { mayEdit } = useBody();
  return (
    <div className="with-aside">
      <Card
        title="Proposed change"
        actions={<DiffLayout />}
        footer={
          <>
            <CheckProposal id={proposal.id} first={!proposal.checks.length} />
            {mayEdit && <Decision proposal={proposal} />}
          </>
        }
      >
        <Diff lines={proposal.diff} />
        <Expected effect={proposal.expectedEffect} />
        {proposal.unsupported.length > 0 && (
          <Notice tone="warn" title="Not found in the evidence">
            {proposal.unsupported.join(", ")}. Make sure that this is true.
          </Notice>
        )}
        {proposal.applyBlocked && mayEdit && (
          <Notice tone="warn">{proposal.applyBlocked.message}</Notice>
        )}
        <Disclosure open summary="Why, and the evidence">
          <p className="prewrap">{proposal.rationale}</p>
          <Quotes quotes={proposal.quotes} dropped={proposal.droppedQuotes} />
        </Disclosure>
      </Card>
      <Card title="Checks">
        {!proposal.checks.length && (
          <p className="muted">
            Not tested. Applying takes effect at once, so measure it on an agent first.
          </p>
        )}
        {proposal.checks.map((check) => (
          <CheckResult key={check.id} check={check} />
        ))}
      </Card>
    </div>
  );
}

function CheckResult({ check }: { check: BodyProposalDetailFragment["checks"][number] }) {
  return (
    <div className="stack tight">
      <div className="row between">
        {check.comparison ? (
          <Status value={check.comparison.verdict} />
        ) : (
          <Status value={check.status} />
        )}
        <span className="muted small">
          {check.agent?.name} · <Time at={check.createdAt} />
        </span>
      </div>
      {check.status === "RUNNING" && (
        <Progress label="Tries done" value={check.triesDone} max={check.triesPlanned} />
      )}
      <p>
        {check.comparison?.summary ?? check.reason} {check.suiteVerdict?.text}{" "}
        <Link to={to.evalRun(check.id)}>See the answers</Link>
      </p>
    </div>
  );
}

function Decision({ proposal }: Props) {
  const { name } = useBody();
  const [open, setOpen] = useState<"apply" | "discard">();
  const close = () => setOpen(undefined);
  const apply = useAction(Apply, {
    inline: true,
    done: "Applied. Agents read it at their next run.",
  });
  const discard = useAction(Discard, { inline: true, done: "Discarded" });
  const read = { id: proposal.id, revision: proposal.revision };
  const tested = proposal.checks.find((check) => check.comparison)?.comparison;
  return (
    <>
      <Button
        variant={proposal.checks.length ? "primary" : "secondary"}
        icon={Check}
        blocked={proposal.applyBlocked?.message}
        onClick={() => setOpen("apply")}
      >
        Apply
      </Button>
      <Button variant="ghost" icon={X} onClick={() => setOpen("discard")}>
        Discard
      </Button>
      {open === "apply" && (
        <FormDialog
          title={`Apply the change to ${name}?`}
          description="It takes effect at once, and the agents' owners are told."
          submit="Apply now"
          action={apply}
          onClose={close}
          onSubmit={() => apply.run(read)}
        >
          <Notice tone={tested?.verdict === "BETTER" ? "good" : "warn"}>
            {tested?.summary ?? "This change has not been tested."}
          </Notice>
          <Reach of={proposal.effects} />
        </FormDialog>
      )}
      {open === "discard" && (
        <FormDialog
          danger
          title="Discard this change?"
          description="The text stays as it is."
          submit="Discard"
          action={discard}
          onClose={close}
          onSubmit={() => discard.run(read)}
        />
      )}
    </>
  );
}
