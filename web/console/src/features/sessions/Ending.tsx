import { useState } from "react";
import { Link, useNavigate } from "react-router";
import { graphql, useAction, useViewer } from "@/api";
import { to } from "@/lib/addresses";
import { Button, type ButtonProps, Checkbox, FormDialog, Notice, Time } from "@/ui";
import { isWorking, REASONS, type Session } from "./session";

const Discard = graphql(`
  mutation SessionDiscard($id: ID!) { sessionDiscard(id: $id) { userErrors { code field message } } }
`);

const Cancel = graphql(`
  mutation SessionCancel($id: ID!) { sessionCancel(id: $id) { userErrors { code field message } } }
`);

/** Cancels a working session and discards a halted one, and may go on to start another. */
export function EndSession({
  session,
  restart,
  children,
  ...look
}: { session: Session; restart?: boolean } & ButtonProps) {
  const [asking, setAsking] = useState(false);
  const { member, role } = useViewer();
  const navigate = useNavigate();
  const discard = useAction(Discard, { inline: true });
  const cancel = useAction(Cancel, { inline: true });
  const working = isWorking(session);
  const mayCancel = session.createdBy?.id === member.id || role === "OWNER" || role === "ADMIN";
  if (!(working ? mayCancel : session.canSteer)) return null;
  const end = working ? cancel : discard;
  async function submit(anew: boolean) {
    const ended = await end.run({ id: session.id });
    if (ended && anew) navigate(to.session(session.agent.name, "new"));
    return ended;
  }
  return (
    <>
      <Button variant="ghost" {...look} onClick={() => setAsking(true)}>
        {children ?? (working ? "Cancel the session" : "Discard")}
      </Button>
      {asking && (
        <FormDialog
          danger
          title="End this session without changes?"
          description="Its work stops and its waiting suggestions are dropped. What was accepted or spent stays."
          submit="End the session"
          action={end}
          onSubmit={({ checked }) => submit(checked("restart"))}
          onClose={() => setAsking(false)}
        >
          <Checkbox name="restart" label="Then start a new session" defaultChecked={restart} />
        </FormDialog>
      )}
    </>
  );
}

const OUTCOMES: Partial<Record<Session["status"], string>> = {
  ACCEPTED: "Kept as a draft",
  DISCARDED: "Ended without changes",
  CANCELLED: "Cancelled",
  STALE: "Closed",
};

/** What was decided, by whom and when. */
export function Ending({ session }: { session: Session }) {
  const { status, reason, detail, version, decidedBy, finishedAt, agent } = session;
  const taken = status === "PUBLISHED" || status === "ACCEPTED";
  return (
    <Notice
      tone={taken ? "good" : "neutral"}
      title={OUTCOMES[status] ?? `Published as version ${version?.number}`}
    >
      {status === "STALE" && reason && `${REASONS[reason]} `}
      {taken && detail && `${detail} `}
      {decidedBy ? `${decidedBy.name} decided this` : "It ended"} <Time at={finishedAt} />. The
      session can only be read.{" "}
      {version && (
        <Link to={`${to.agent(agent.name, "history")}?version=${version.number}`}>
          See version {version.number}
        </Link>
      )}
      {taken && !version && <Link to={to.agent(agent.name)}>Open the draft</Link>}
      {!taken && <Link to={to.session(agent.name, "new")}>Start a new session</Link>}
    </Notice>
  );
}
