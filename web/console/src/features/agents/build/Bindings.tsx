import type { AgentBuildQuery } from "@/gql/graphql";
import { Card } from "@/ui";
import { Choices, namesOf } from "./Controls";
import type { Editor } from "./edits";

export function Bindings({ spec, set, choices }: Editor & { choices: AgentBuildQuery }) {
  const places = [
    ["knowledge", "Knowledge bases", choices.knowledgeBases],
    ["skills", "Skills", choices.skills],
    ["contextFiles", "Context files", choices.contextFiles],
  ] as const;
  return (
    <Card title="What it knows">
      {places.map(([part, label, library]) => (
        <Choices
          key={part}
          label={label}
          hint="The library has none yet."
          names={namesOf(library)}
          value={spec[part]}
          onChange={(names) => set(part, names)}
        />
      ))}
    </Card>
  );
}
