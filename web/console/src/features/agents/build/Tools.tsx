import { Hand } from "lucide-react";
import { graphql } from "@/api";
import type { AppToolInput, OfferedToolFragment, ToolOverrideInput } from "@/gql/graphql";
import { Badge, Card, Checkbox, Input, Textarea } from "@/ui";
import { Expandable } from "../../suggestions/Expandable";
import { Entries, ObjectField, toggled } from "./Controls";
import type { Editor } from "./edits";

graphql(
  `fragment OfferedTool on OfferedTool { key name shownName description writes needsApproval }`,
);

export function OfferedTools({ spec, set, tools }: Editor & { tools: OfferedToolFragment[] }) {
  const overrides = spec.toolOverrides ?? [];
  const approvals = spec.approvals ?? [];
  const offered = new Set(tools.map((each) => each.key));
  const orphans = [...new Set([...approvals, ...overrides.map((each) => each.tool)])].filter(
    (key) => !offered.has(key),
  );
  const overrideOf = (key: string) => overrides.find((each) => each.tool === key);
  function reword(tool: string, change: Partial<ToolOverrideInput>) {
    const next = { tool, name: null, description: null, ...overrideOf(tool), ...change };
    const others = overrides.filter((each) => each.tool !== tool);
    set("toolOverrides", next.name || next.description ? [...others, next] : others);
  }
  const rows = [
    ...tools,
    ...orphans.map((key) => ({
      key,
      name: key,
      shownName: key,
      description: "Not offered at present.",
      writes: false,
      needsApproval: true,
    })),
  ];
  if (!rows.length) return null;
  return (
    <Card flush title="Tools" description="As the model gets them from the saved draft.">
      {rows.map(({ key, name, shownName, description, writes, needsApproval }) => (
        <Expandable
          key={key}
          summary={
            <>
              <code className="strong">{shownName}</code>
              <span className="muted truncate grow">{description}</span>
              {writes && <Badge>Writes</Badge>}
              {needsApproval && (
                <Badge tone="info" icon={Hand}>
                  Asks first
                </Badge>
              )}
            </>
          }
        >
          <Input
            label="Name for the model"
            placeholder={name}
            value={overrideOf(key)?.name ?? ""}
            onChange={(event) => reword(key, { name: event.target.value || null })}
          />
          <Textarea
            label="Description for the model"
            rows={2}
            placeholder={description}
            value={overrideOf(key)?.description ?? ""}
            onChange={(event) => reword(key, { description: event.target.value || null })}
          />
          <Checkbox
            label="A person approves each call"
            checked={approvals.includes(key)}
            onChange={(event) => set("approvals", toggled(approvals, key, event.target.checked))}
          />
        </Expandable>
      ))}
    </Card>
  );
}

const NEW_TOOL: AppToolInput = {
  name: "",
  description: "",
  parameters: { type: "object", properties: {} },
  writes: true,
};

export function AppTools({ spec, set }: Editor) {
  return (
    <Card title="Your app’s tools" description="Redraft asks your app to carry out their calls.">
      <Entries
        label="a tool"
        fresh={NEW_TOOL}
        value={spec.tools}
        onChange={(tools) => set("tools", tools)}
      >
        {(tool, update) => (
          <>
            <div className="columns">
              <Input
                label="Tool name"
                required
                value={tool.name}
                onChange={(event) => update({ name: event.target.value })}
              />
              <Input
                label="What it does"
                value={tool.description ?? ""}
                onChange={(event) => update({ description: event.target.value })}
              />
            </div>
            <ObjectField
              label="Parameters"
              hint="A JSON schema."
              value={tool.parameters}
              onChange={(parameters) => update({ parameters })}
            />
            <Checkbox
              label="It changes something"
              checked={!!tool.writes}
              onChange={(event) => update({ writes: event.target.checked })}
            />
          </>
        )}
      </Entries>
    </Card>
  );
}
