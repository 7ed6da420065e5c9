import type { CapabilitiesInput, SpecInput } from "@/gql/graphql";
import { Card, Checkbox } from "@/ui";
import { LinesField, NumberField, ObjectField, switchField, TextField } from "./Controls";
import type { Editor } from "./edits";

type Name = keyof CapabilitiesInput;
type Capability<Setting> = {
  label: string;
  hint: string;
  /** It only tunes this part of the spec, and is not offered while that is empty. */
  tunes?: "knowledge" | "specialists";
  settings: [Setting, keyof typeof FIELDS, label: string, hint?: string][];
};

const FIELDS = {
  lines: LinesField,
  number: NumberField,
  object: ObjectField,
  text: TextField,
  on: switchField(true),
  off: switchField(false),
};

const CAPABILITIES: { [N in Name]-?: Capability<keyof NonNullable<CapabilitiesInput[N]>> } = {
  guardrails: {
    label: "Guardrails",
    hint: "Blocks questions and answers by pattern.",
    settings: [
      ["blockedInput", "lines", "Blocked questions", "One regular expression a line."],
      ["blockedOutput", "lines", "Blocked answers"],
      ["message", "text", "What is said instead"],
      ["blockCredentials", "on", "Block keys and passwords"],
    ],
  },
  memory: {
    label: "Memory",
    hint: "Keeps notes about each user.",
    settings: [["limit", "number", "Notes in the prompt"]],
  },
  compaction: {
    label: "Compaction",
    hint: "Summarises long conversations.",
    settings: [
      ["afterTokens", "number", "After this many tokens"],
      ["keepTurns", "number", "Turns kept as they are"],
    ],
  },
  pageFetch: {
    label: "Page fetch",
    hint: "Reads web pages from allowed domains.",
    settings: [
      ["allowedDomains", "lines", "Allowed domains", "One a line."],
      ["maxCharacters", "number", "Most characters of a page"],
    ],
  },
  knowledgeSearch: {
    label: "Tune the search",
    hint: "Otherwise it uses the defaults.",
    tunes: "knowledge",
    settings: [
      ["limit", "number", "Passages from a search"],
      ["filters", "object", "Filters on metadata"],
    ],
  },
  specialists: {
    label: "Tune the specialists",
    hint: "Otherwise they are asked with the defaults.",
    tunes: "specialists",
    settings: [
      ["maxCalls", "number", "Most calls in a run"],
      ["shareHistory", "off", "Show them the conversation"],
    ],
  },
};

function isOffered(spec: SpecInput, name: Name) {
  const { tunes } = CAPABILITIES[name];
  return !tunes || !!spec[tunes]?.length || !!spec.capabilities?.[name];
}

export function Capabilities(editor: Editor) {
  const names = (Object.keys(CAPABILITIES) as Name[]).filter((name) =>
    isOffered(editor.spec, name),
  );
  return (
    <Card title="Capabilities">
      {names.map((name) => (
        <Row key={name} name={name} {...editor} />
      ))}
    </Card>
  );
}

function Row({ name, spec, set }: Editor & { name: Name }) {
  const { label, hint, settings } = CAPABILITIES[name];
  // The table's type ties each setting to its capability, but not to the value of its field.
  const values = spec.capabilities?.[name] as Record<string, never> | null | undefined;
  const put = (value: object | null) =>
    set("capabilities", { ...spec.capabilities, [name]: value });
  return (
    <div className="stack tight">
      <Checkbox
        label={label}
        hint={hint}
        checked={!!values}
        onChange={(event) => put(event.target.checked ? {} : null)}
      />
      {values && (
        <div className="agent-indent stack tight">
          {settings.map(([setting, kind, label, hint]) => {
            const Field = FIELDS[kind];
            return (
              <Field
                key={setting}
                label={label}
                hint={hint}
                value={values[setting]}
                onChange={(value: unknown) => put({ ...values, [setting]: value })}
              />
            );
          })}
        </div>
      )}
    </div>
  );
}
