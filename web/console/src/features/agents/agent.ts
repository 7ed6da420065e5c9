import { useOutletContext } from "react-router";
import { graphql } from "@/api";
import type { AgentFragment, Permission } from "@/gql/graphql";

graphql(`
  fragment Agent on Agent {
    id name visibility permissions needsAttention
    latestVersion { number spec { json } }
    draft { revision spec { json description instructions knowledge } }
    openSession { id status step }
    datasets(first: 200) { nodes { id name } }
    suites { id name }
    suggestionCounts { waiting decided }
  }
`);

export const useAgent = () => useOutletContext<AgentFragment>();

const ABILITIES = {
  EDIT: "edit this agent",
  RUN: "run this agent",
  PUBLISH: "publish this agent",
  RUNS_VIEW: "read this agent’s runs",
  ASSISTANT_USE: "use the improver",
};

/** Why the viewer cannot do what needs these permissions, if they cannot. */
export function lacks(agent: { permissions: Permission[] }, ...needed: (keyof typeof ABILITIES)[]) {
  const missing = needed.find((each) => !agent.permissions.includes(each));
  return missing && `You need the right to ${ABILITIES[missing]}.`;
}

/** The keys of the spec in which the draft differs from the last version. */
export function changedParts({ draft, latestVersion }: AgentFragment) {
  const before = (latestVersion?.spec.json ?? {}) as Record<string, unknown>;
  const after = draft.spec.json as Record<string, unknown>;
  return Object.keys({ ...before, ...after }).filter(
    (key) => JSON.stringify(before[key]) !== JSON.stringify(after[key]),
  );
}

export const countOf = (agent: AgentFragment, shelf: "waiting" | "decided") =>
  agent.suggestionCounts.reduce((sum, each) => sum + each[shelf], 0);

export const versionOptions = (latest = 0) =>
  Array.from({ length: latest }, (_, index) => ({
    value: String(latest - index),
    label: `v${latest - index}`,
  }));
