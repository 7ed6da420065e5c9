import { Check, Stamp, X } from "lucide-react";
import { useState } from "react";
import { Link } from "react-router";
import { graphql, useAction, useLive, useViewer } from "@/api";
import type { ApprovalsRowFragment as Approval, ApprovalState } from "@/gql/graphql";
import { to } from "@/lib/addresses";
import { words } from "@/lib/format";
import {
  Button,
  Card,
  Code,
  Empty,
  FormDialog,
  Loaded,
  Page,
  Pager,
  Segmented,
  Status,
  Textarea,
  Time,
  usePaging,
  useParam,
} from "@/ui";

graphql(`
  fragment ApprovalsRow on Approval {
    id tool arguments state note createdAt decidedAt
    run { id input source agent { name } }
  }
`);

const List = graphql(`
  query Approvals($state: ApprovalState!, $first: Int, $after: String) {
    approvals(state: $state, first: $first, after: $after) {
      totalCount pageInfo { hasNextPage endCursor }
      nodes { ...ApprovalsRow }
    }
  }
`);

const Decide = graphql(`
  mutation ApprovalsDecide($id: ID!, $approve: Boolean!, $note: String) {
    approvalDecide(id: $id, approve: $approve, note: $note) { userErrors { code field message } }
  }
`);

const STATES = (["WAITING", "APPROVED", "DENIED", "WITHDRAWN"] as const).map((value) => ({
  value,
  label: words(value),
}));

export default function Approvals() {
  const [state, setState] = useParam<ApprovalState>("state", "WAITING");
  const paging = usePaging(state);
  const live = useLive(List, { state, ...paging.variables });
  return (
    <Page
      title="Approvals"
      description="Tool calls that wait for a person before they run."
      actions={<Segmented label="State" options={STATES} value={state} onChange={setState} />}
    >
      <Card flush>
        <Loaded live={live}>
          {({ approvals }) => (
            <>
              {!approvals.totalCount && (
                <Empty icon={Stamp} title={`No ${state.toLowerCase()} tool calls`} />
              )}
              <ul className="list">
                {approvals.nodes.map((each) => (
                  <Call key={each.id} approval={each} />
                ))}
              </ul>
              <Pager paging={paging} of={approvals} />
            </>
          )}
        </Loaded>
      </Card>
    </Page>
  );
}

function Call({ approval }: { approval: Approval }) {
  const { can } = useViewer();
  const { tool, run, state, note } = approval;
  return (
    <li className="stack tight">
      <div className="row between">
        <div>
          <h2>{tool}</h2>
          <p className="muted small">
            {run?.agent && (
              <>
                <Link to={to.agent(run.agent.name)}>{run.agent.name}</Link> ·{" "}
              </>
            )}
            {run && (
              <>
                <Link to={to.run(run.id)}>{words(run.source)} run</Link> ·{" "}
              </>
            )}
            <Time at={approval.decidedAt ?? approval.createdAt} />
          </p>
        </div>
        <Status value={state} />
      </div>
      {run && <p className="quote clamp">{run.input}</p>}
      <Code value={approval.arguments} />
      {note && (
        <p className="prewrap">
          <span className="muted">Note:</span> {note}
        </p>
      )}
      {state === "WAITING" && can("APPROVALS_DECIDE") && <Decision approval={approval} />}
    </li>
  );
}

function Decision({ approval: { id, tool } }: { approval: Approval }) {
  const [denying, setDenying] = useState(false);
  const approve = useAction(Decide, { done: `Approved ${tool}` });
  const deny = useAction(Decide, { done: `Denied ${tool}`, inline: true });
  return (
    <div className="row end">
      <Button icon={X} onClick={() => setDenying(true)}>
        Deny
      </Button>
      <Button
        icon={Check}
        variant="primary"
        pending={approve.pending}
        onClick={() => approve.run({ id, approve: true })}
      >
        Approve
      </Button>
      {denying && (
        <FormDialog
          title={`Deny ${tool}?`}
          description="The agent goes on without this call."
          submit="Deny"
          danger
          action={deny}
          onClose={() => setDenying(false)}
          onSubmit={({ optional }) => deny.run({ id, approve: false, note: optional("note") })}
        >
          <Textarea label="Note" name="note" hint="Optional." />
        </FormDialog>
      )}
    </div>
  );
}
