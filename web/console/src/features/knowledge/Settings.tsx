import { Trash2 } from "lucide-react";
import { graphql, useAction, useLive } from "@/api";
import {
  Button,
  Card,
  Checkbox,
  Form,
  Input,
  Loaded,
  Select,
  useDeleting,
  type Values,
} from "@/ui";
import { useBase } from "./Base";
import { Reach } from "./Reach";

const Query = graphql(`
  query KnowledgeSettings($id: ID!) {
    modelProfiles(first: 200) { nodes { name } }
    affectedBy(id: $id) { ...Reach }
  }
`);

const Update = graphql(`
  mutation KnowledgeUpdate($id: ID!, $description: String, $settings: SearchSettingsInput) {
    knowledgeBaseUpdate(id: $id, description: $description, settings: $settings) { userErrors { code field message } }
  }
`);

const Delete = graphql(`
  mutation KnowledgeDelete($id: ID!) { knowledgeBaseDelete(id: $id) { userErrors { code field message } } }
`);

export default function Settings() {
  const { id, description, settings, mayEdit } = useBase();
  const live = useLive(Query, { id });
  return (
    <Loaded live={live}>
      {({ modelProfiles, affectedBy }) => (
        <div className="with-aside">
          <Card>
            <Fields
              key={JSON.stringify([description, settings])}
              models={modelProfiles.nodes.map(({ name }) => name)}
            />
          </Card>
          <div className="stack">
            {affectedBy && (
              <Card title="What a change reaches">
                <Reach of={affectedBy} />
              </Card>
            )}
            {mayEdit && <Deleting />}
          </div>
        </div>
      )}
    </Loaded>
  );
}

function Fields({ models }: { models: string[] }) {
  const { id, description, settings, mayEdit } = useBase();
  const update = useAction(Update, { inline: true, done: "The settings are saved" });
  const submit = (values: Values) =>
    update.run({
      id,
      description: values.text("description"),
      settings: {
        embeddingModel: values.optional("embeddingModel"),
        keywordsOnly: values.checked("keywordsOnly"),
        passageCharacters: values.number("passageCharacters"),
        minSimilarity: values.number("minSimilarity"),
      },
    });
  return (
    <Form action={update} onSubmit={submit}>
      <fieldset className="stack" disabled={!mayEdit}>
        <Input name="description" label="What it holds" defaultValue={description} />
        <Select
          name="embeddingModel"
          label="Embedding model"
          hint="Another model embeds everything again. If that costs money, it waits for you."
          defaultValue={settings.embeddingModel ?? ""}
          options={[
            { value: "", label: "The local model, which is free" },
            ...models.map((value) => ({ value, label: value })),
          ]}
        />
        <Checkbox
          name="keywordsOnly"
          label="Search by keywords only"
          defaultChecked={settings.keywordsOnly}
        />
        <div className="columns">
          <Input
            name="passageCharacters"
            type="number"
            min={1}
            label="Characters in a passage"
            hint="At most."
            defaultValue={settings.passageCharacters}
          />
          <Input
            name="minSimilarity"
            type="number"
            step="any"
            label="Lowest similarity"
            hint="Raise it if unrelated searches find something."
            defaultValue={settings.minSimilarity}
          />
        </div>
        {mayEdit && (
          <div>
            <Button type="submit" variant="primary" pending={update.pending}>
              Save settings
            </Button>
          </div>
        )}
      </fieldset>
    </Form>
  );
}

function Deleting() {
  const { id, name, agents } = useBase();
  const { ask, dialog } = useDeleting({
    name,
    consequence: "All of its documents go with it.",
    mutation: Delete,
    variables: { id },
    leave: "/knowledge",
  });
  return (
    <div>
      <Button
        icon={Trash2}
        blocked={agents.length ? "Unbind it from its agents first." : null}
        onClick={ask}
      >
        Delete this knowledge base
      </Button>
      {dialog}
    </div>
  );
}
