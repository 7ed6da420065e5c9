import { useState } from "react";
import { graphql, useAction, useViewer } from "@/api";
import type { ChatApprovalFragment } from "@/gql/graphql";
import { Button, Code, Form, Input, Notice, Textarea } from "@/ui";

graphql(`fragment ChatApproval on Approval { id tool arguments state }`);

const Decide = graphql(`
  mutation ChatDecide($id: ID!, $approve: Boolean!, $note: String) {
    approvalDecide(id: $id, approve: $approve, note: $note) { userErrors { code field message } }
  }
`);

const Submit = graphql(`
  mutation ChatToolResult($id: ID!, $results: [ToolResultInput!]!) {
    runToolResultsSubmit(id: $id, results: $results) { userErrors { code field message } }
  }
`);

export function Approval({ approval }: { approval: ChatApprovalFragment }) {
  const [note, setNote] = useState("");
  const decide = useAction(Decide);
  const { can } = useViewer();
  const decided = (approve: boolean) =>
    decide.run({ id: approval.id, approve, note: note || null });
  return (
    <Notice title={`The agent asks to call ${approval.tool}`}>
      <div className="stack tight">
        <Code value={approval.arguments} />
        {can("APPROVALS_DECIDE") ? (
          <>
            <Input
              label="Note"
              hint="Optional. The model reads it after a denial."
              value={note}
              onChange={(event) => setNote(event.target.value)}
            />
            <div className="row">
              <Button variant="primary" disabled={decide.pending} onClick={() => decided(true)}>
                Approve
              </Button>
              <Button disabled={decide.pending} onClick={() => decided(false)}>
                Deny
              </Button>
            </div>
          </>
        ) : (
          <p>It waits for someone who may decide on approvals.</p>
        )}
      </div>
    </Notice>
  );
}

/** In a test no app is there to carry the call out, so the person gives its result. */
export function RequestedCall({
  run,
  call,
}: {
  run: string;
  call: { id: string; name: string; arguments: unknown };
}) {
  const submit = useAction(Submit, { inline: true });
  return (
    <Notice title={`Your app would now run ${call.name}`}>
      <Form
        action={submit}
        onSubmit={({ text }) =>
          submit.run({ id: run, results: [{ call: call.id, result: text("result") }] })
        }
      >
        <Code value={call.arguments} />
        <Textarea mono label="What it would answer" name="result" rows={2} required />
        <div>
          <Button type="submit" variant="primary" pending={submit.pending}>
            Send the result
          </Button>
        </div>
      </Form>
    </Notice>
  );
}
