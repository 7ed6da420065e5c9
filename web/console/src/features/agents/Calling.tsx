import { Link } from "react-router";
import { Code } from "@/ui";
import { useAgent } from "./agent";

export function Calling({ environment }: { environment: string }) {
  const body = {
    model: `${useAgent().name}@${environment}`,
    messages: [{ role: "user", content: "Hello" }],
  };
  const lines = [
    `curl ${location.origin}/v1/chat/completions`,
    '-H "Authorization: Bearer $REDRAFT_KEY"',
    '-H "Content-Type: application/json"',
    `-d '${JSON.stringify(body)}'`,
  ];
  return (
    <>
      <p className="muted">
        Any client of OpenAI’s chat completions works, with <Link to="/settings/keys">a key</Link>{" "}
        that may run this agent.
      </p>
      <Code copy value={lines.join(" \\\n  ")} />
    </>
  );
}
