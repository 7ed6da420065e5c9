import { graphql, useAction, useLive } from "@/api";
import type { DatasetSettingsInput, DatasetSettingsFieldsFragment as Stored } from "@/gql/graphql";
import { asPercent, asShare } from "@/lib/shares";
import { AmountInput, Button, Card, Form, Loaded, Select, Textarea, type Values } from "@/ui";
import { ChecksField, checksOf } from "./ChecksField";
import { useDataset } from "./Dataset";

graphql(`
  fragment DatasetSettingsFields on DatasetSettings {
    judgeModel judgeInstructions improverModel improverInstructions caseWriterModel caseWriterInstructions
    heldOutShare keepWorkingShare checks
  }
`);

const Query = graphql(`
  query DatasetSettings($name: String!) {
    dataset(name: $name) { settings { ...DatasetSettingsFields } }
    modelProfiles(first: 200) { nodes { name } }
  }
`);

const Save = graphql(`
  mutation DatasetSettingsSave($id: ID!, $settings: DatasetSettingsInput!) {
    datasetSettingsUpdate(id: $id, settings: $settings) { userErrors { code field message } }
  }
`);

const HELPERS = [
  ["judge", "Judge", "Grades criteria, reference answers and counter-examples."],
  ["caseWriter", "Case writer", "Drafts cases from conversations and topics."],
  ["improver", "Improver", "Proposes changes from the training cases."],
] as const;

export default function Settings() {
  const { name } = useDataset();
  const live = useLive(Query, { name });
  return (
    <Loaded live={live}>
      {({ dataset, modelProfiles }) =>
        dataset && (
          <Fields
            key={JSON.stringify(dataset.settings)}
            stored={dataset.settings}
            models={modelProfiles.nodes.map((each) => each.name)}
          />
        )
      }
    </Loaded>
  );
}

function Fields({ stored, models }: { stored: Stored; models: string[] }) {
  const { id, mayEdit, agent } = useDataset();
  const save = useAction(Save, { inline: true, done: "The settings are saved" });
  const options = [
    { value: "", label: agent ? "The agent's model" : "None" },
    ...models.map((value) => ({ value, label: value })),
  ];
  return (
    <Form action={save} onSubmit={(values) => save.run({ id, settings: settingsOf(values) })}>
      <fieldset className="stack datasets-form" disabled={!mayEdit}>
        <Card title="Checks for every case" description="They are added to each case's own.">
          <ChecksField checks={stored.checks} />
        </Card>
        <Card title="Shares">
          <div className="columns">
            <AmountInput
              name="heldOutShare"
              max={100}
              required
              label="Held out, in percent"
              hint="Of future cases. A case keeps its split."
              defaultValue={asPercent(stored.heldOutShare)}
            />
            <AmountInput
              name="keepWorkingShare"
              max={100}
              label="Production that goes well, in percent"
              hint="Weighs the keep-working cases."
              placeholder="Measured"
              defaultValue={asPercent(stored.keepWorkingShare)}
            />
          </div>
        </Card>
        {HELPERS.map(([helper, title, description]) => (
          <Card
            key={helper}
            title={title}
            description={description}
            actions={
              <Select
                name={`${helper}Model`}
                label={`${title}'s model`}
                hideLabel
                options={options}
                defaultValue={stored[`${helper}Model`] ?? ""}
              />
            }
          >
            <Textarea
              name={`${helper}Instructions`}
              label={`Further instructions for the ${title.toLowerCase()}`}
              hideLabel
              placeholder="Further instructions"
              rows={2}
              defaultValue={stored[`${helper}Instructions`]}
            />
          </Card>
        ))}
        {mayEdit && (
          <div>
            <Button type="submit" variant="primary" pending={save.pending}>
              Save settings
            </Button>
          </div>
        )}
      </fieldset>
    </Form>
  );
}

function settingsOf(values: Values): DatasetSettingsInput {
  const texts = HELPERS.flatMap(([helper]) => [`${helper}Model`, `${helper}Instructions`]);
  return {
    ...Object.fromEntries(texts.map((name) => [name, values.optional(name)])),
    heldOutShare: asShare(values.number("heldOutShare")),
    keepWorkingShare: asShare(values.number("keepWorkingShare")),
    checks: checksOf(values),
  };
}
