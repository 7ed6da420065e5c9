import type { AgentBuildQuery, ModelSettingsInput } from "@/gql/graphql";
import { Card, Disclosure, Select } from "@/ui";
import { NumberField, namesOf, optionsOf } from "./Controls";
import type { Editor } from "./edits";

const NUMBERS = [
  ["temperature", "Temperature", "any"],
  ["topP", "Top-p", "any"],
  ["maxTokens", "Most tokens in a reply", 1],
  ["timeout", "Seconds for a call", "any"],
] as const;
const PARALLEL = [
  { value: "null", label: "As the provider does" },
  { value: "true", label: "Several at once" },
  { value: "false", label: "One at a time" },
];

export function Model({ spec, set, choices }: Editor & { choices: AgentBuildQuery }) {
  const settings = spec.modelSettings ?? {};
  const tune = (change: ModelSettingsInput) => set("modelSettings", { ...settings, ...change });
  const endpoints = optionsOf([
    ...namesOf(choices.endpoints),
    ...(spec.endpoint ? [spec.endpoint] : []),
  ]);
  return (
    <Card>
      <Select
        label="Model"
        value={spec.model ?? ""}
        onChange={(event) => set("model", event.target.value)}
        options={optionsOf(namesOf(choices.modelProfiles))}
      />
      {endpoints.length > 0 && (
        <Select
          label="Answered by"
          value={spec.endpoint ?? ""}
          onChange={(event) => set("endpoint", event.target.value || null)}
          options={[{ value: "", label: "Redraft" }, ...endpoints]}
        />
      )}
      <Disclosure summary="Model settings">
        {NUMBERS.map(([setting, label, step]) => (
          <NumberField
            key={setting}
            label={label}
            step={step}
            value={settings[setting]}
            onChange={(value) => tune({ [setting]: value })}
          />
        ))}
        <NumberField
          label="Most steps in a run"
          value={spec.maxSteps}
          onChange={(steps) => set("maxSteps", steps)}
        />
        <Select
          label="Tool calls"
          options={PARALLEL}
          value={String(settings.parallelToolCalls ?? null)}
          onChange={(event) => tune({ parallelToolCalls: JSON.parse(event.target.value) })}
        />
      </Disclosure>
    </Card>
  );
}
