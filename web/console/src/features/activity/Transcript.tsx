import { Wrench } from "lucide-react";
import type { ReactNode } from "react";
import { graphql } from "@/api";
import type { CallOutcome, ToolCallDetailFragment } from "@/gql/graphql";
import { plural } from "@/lib/format";
import { Code, Disclosure, Markdown, Status } from "@/ui";
import "./activity.css";

graphql(`
  fragment ToolCallDetail on ToolCall { name arguments result outcome specialist }
`);

type Props = {
  history: readonly { role: string; content: string }[];
  input: string;
  children?: ReactNode;
};

/** A question after the turns that came before it. */
export function Transcript({ history, input, children }: Props) {
  return (
    <div className="stack">
      {history.length > 0 && (
        <Disclosure summary={plural(history.length, "earlier turn")} open={history.length <= 4}>
          {history.map((turn, index) => (
            <Turn key={index} by={turn.role} text={turn.content} />
          ))}
        </Disclosure>
      )}
      <Turn by="user" text={input} />
      {children}
    </div>
  );
}

export function Turn({ by, text }: { by: string; text: string }) {
  const asked = by === "user";
  return (
    <div className={asked ? "bubble asked" : "bubble"}>
      <span className="sr-only">{asked ? "User:" : "Agent:"}</span>
      {asked ? <p className="prewrap">{text}</p> : <Markdown text={text} />}
    </div>
  );
}

const NOT_EXECUTED: Partial<Record<CallOutcome, string>> = {
  REPLAYED: "From the recording",
  UNRECORDED: "Not run",
};

export function ToolCalls({ calls }: { calls: readonly ToolCallDetailFragment[] }) {
  return calls.map((call, index) => (
    <Disclosure
      key={index}
      summary={
        <span className="row">
          <Wrench /> <code>{call.name}</code>
          {call.specialist && <span className="muted">by {call.specialist}</span>}
          {call.outcome !== "EXECUTED" && (
            <Status value={call.outcome}>{NOT_EXECUTED[call.outcome]}</Status>
          )}
        </span>
      }
    >
      <Code value={call.arguments} />
      {call.result != null && <Code value={call.result} />}
    </Disclosure>
  ));
}
