import type {
  AgentBuildQuery,
  ApprovalMode,
  McpBindingInput,
  SpecialistInput,
} from "@/gql/graphql";
import { Card, Checkbox, Input, Select } from "@/ui";
import { useAgent } from "../agent";
import { Choices, Entries, NumberField, namesOf, optionsOf, TextField } from "./Controls";
import type { Editor } from "./edits";

type Props = Editor & { choices: AgentBuildQuery };

const APPROVALS = [
  { value: "WRITING", label: "Before tools that write" },
  { value: "ALWAYS", label: "Before every call" },
  { value: "NEVER", label: "Never" },
];

const unused = (names: string[], entries?: { name: string }[] | null) =>
  names.filter((name) => !entries?.some((each) => each.name === name));

export function Connections(props: Props) {
  return (
    <>
      <Servers {...props} />
      <Specialists {...props} />
    </>
  );
}

function Servers({ spec, set, choices: { mcpServers } }: Props) {
  const free = unused(namesOf(mcpServers), spec.mcpServers);
  const toolsOf = (name: string) =>
    namesOf({ nodes: mcpServers.nodes.find((each) => each.name === name)?.tools ?? [] });
  if (!free.length && !spec.mcpServers?.length) return null;
  return (
    <Card title="MCP servers" description="Their tools are offered to the model.">
      <Entries<McpBindingInput>
        label="a server"
        fresh={free[0] ? { name: free[0], tools: null, approval: "WRITING" } : null}
        value={spec.mcpServers}
        onChange={(servers) => set("mcpServers", servers)}
      >
        {({ name, tools, approval }, update) => (
          <>
            <div className="columns">
              <Select
                label="Server"
                options={optionsOf([name, ...free])}
                value={name}
                onChange={(event) => update({ name: event.target.value, tools: null })}
              />
              <Select
                label="Ask a person"
                options={APPROVALS}
                value={approval}
                onChange={(event) => update({ approval: event.target.value as ApprovalMode })}
              />
            </div>
            <Checkbox
              label="Allow all its tools"
              checked={!tools}
              onChange={(event) => update({ tools: event.target.checked ? null : toolsOf(name) })}
            />
            {tools && (
              <Choices
                label="Allowed tools"
                hint="Its tools have not been listed yet."
                names={toolsOf(name)}
                value={tools}
                onChange={(tools) => update({ tools })}
              />
            )}
          </>
        )}
      </Entries>
    </Card>
  );
}

function Specialists({ spec, set, choices }: Props) {
  const own = useAgent().name;
  const free = unused(namesOf(choices.agents), spec.specialists).filter((name) => name !== own);
  if (!free.length && !spec.specialists?.length) return null;
  return (
    <Card title="Specialists" description="Other agents that this one can ask.">
      <Entries<SpecialistInput>
        label="a specialist"
        fresh={free[0] ? { name: free[0], description: "" } : null}
        value={spec.specialists}
        onChange={(all) => set("specialists", all)}
      >
        {({ name, description, environment, version }, update) => (
          <>
            <div className="columns">
              <Select
                label="Agent"
                options={optionsOf([name, ...free])}
                value={name}
                onChange={(event) => update({ name: event.target.value })}
              />
              <TextField
                label="Environment"
                value={environment}
                onChange={(environment) => update({ environment })}
              />
              <NumberField
                label="Or a fixed version"
                value={version}
                onChange={(version) => update({ version })}
              />
            </div>
            <Input
              label="When to ask it"
              value={description ?? ""}
              onChange={(event) => update({ description: event.target.value })}
            />
          </>
        )}
      </Entries>
    </Card>
  );
}
