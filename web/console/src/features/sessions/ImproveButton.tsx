import { Sparkles } from "lucide-react";
import type { AgentFragment } from "@/gql/graphql";
import { to } from "@/lib/addresses";
import { Button, LinkButton } from "@/ui";
import { lacks } from "../agents/agent";
import "../agents/agents.css";

type Props = {
  agent: Pick<AgentFragment, "name" | "permissions" | "needsAttention"> & {
    openSession: { id: string } | null;
  };
  small?: boolean;
};

/** Leads to the open session, or else to the start of a new one. */
export function ImproveButton({ agent, small }: Props) {
  const { name, openSession, needsAttention } = agent;
  const blocked = !openSession && lacks(agent, "EDIT", "RUNS_VIEW", "ASSISTANT_USE");
  if (blocked)
    return (
      <Button small={small} icon={Sparkles} blocked={blocked}>
        Improve
      </Button>
    );
  return (
    <LinkButton small={small} icon={Sparkles} to={to.session(name, openSession?.id ?? "new")}>
      Improve
      {openSession && (
        <span className="button-dot open" role="img" aria-label="A session is open" />
      )}
      {needsAttention && !openSession && (
        <span className="button-dot" role="img" aria-label="Needs attention" />
      )}
    </LinkButton>
  );
}
