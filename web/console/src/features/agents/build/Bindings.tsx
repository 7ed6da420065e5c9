import { Link } from "react-router";
import type { AgentBuildQuery } from "@/gql/graphql";
import { Card } from "@/ui";
import { Choices, namesOf } from "./Controls";
import type { Editor } from "./edits";

export function Bindings({ spec, set, choices }: Editor & { choices: AgentBuildQuery }) {
  const places = [
    ["knowledge", "Knowledge bases", choices.knowledgeBases, "/knowledge"],
    ["skills", "Skills", choices.skills, "/skills"],
    ["contextFiles", "Context files", choices.contextFiles, "/context-files"],
  ] as const;
  return (
    <Card title="What it knows">
      {places.map(([part, label, library, address]) => (
        <Choices
          key={part}
          label={label}
          hint={
            <>
              None yet. <Link to={address}>Add one to the library</Link>
            </>
          }
          names={namesOf(library)}
          value={spec[part]}
          onChange={(names) => set(part, names)}
        />
      ))}
    </Card>
  );
}
