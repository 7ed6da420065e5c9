import { Cpu, Pencil, Plus } from "lucide-react";
import { useState } from "react";
import { graphql, useAction, useLive } from "@/api";
import type { ModelsRowFragment as Model } from "@/gql/graphql";
import { money } from "@/lib/format";
import {
  Badge,
  Button,
  Card,
  Disclosure,
  Empty,
  FormDialog,
  IconButton,
  Input,
  Loaded,
  Pager,
  Table,
  usePaging,
  type Values,
} from "@/ui";
import { NameField } from "./NameField";
import { StoredSecret, secretOf } from "./StoredSecret";

graphql(
  `fragment ModelsRow on ModelProfile { name provider model baseUrl contextTokens hasApiKey inputPrice outputPrice }`,
);

const List = graphql(`
  query Models($first: Int, $after: String) {
    modelProfiles(first: $first, after: $after) { totalCount pageInfo { hasNextPage endCursor } nodes { ...ModelsRow } }
  }
`);

const Save = graphql(`
  mutation ModelSave($name: String!, $profile: ModelProfileInput!) {
    modelProfileSave(name: $name, profile: $profile) { userErrors { code field message } }
  }
`);

const COMMON_PROVIDERS = [
  "openai",
  "anthropic",
  "google",
  "azure",
  "mistral",
  "openrouter",
  "ollama",
  "local",
];

export default function Models() {
  const paging = usePaging(null, 100);
  const live = useLive(List, paging.variables);
  const [editing, setEditing] = useState<Partial<Model>>();
  const taken = live.data?.modelProfiles.nodes.map((each) => each.name) ?? [];
  return (
    <>
      <Card
        title="Models"
        description="Agents, judges and helpers use these by name."
        actions={
          <Button variant="primary" icon={Plus} onClick={() => setEditing({})}>
            Add model
          </Button>
        }
        flush
      >
        <Loaded live={live}>
          {({ modelProfiles }) => (
            <>
              <Table
                label="Models"
                rows={modelProfiles.nodes}
                rowKey={(row) => row.name}
                empty={
                  <Empty icon={Cpu} title="No models yet">
                    Add one before you create an agent.
                  </Empty>
                }
                columns={[
                  { header: "Name", cell: (row) => <span className="strong">{row.name}</span> },
                  {
                    header: "Model",
                    cell: (row) => (
                      <>
                        <p className="prewrap">{row.model}</p>
                        <p className="muted small prewrap">{row.baseUrl ?? row.provider}</p>
                      </>
                    ),
                  },
                  { header: "Per million tokens", wide: true, cell: priceOf },
                  {
                    header: "Key",
                    wide: true,
                    cell: (row) =>
                      row.hasApiKey ? <Badge tone="good">Stored</Badge> : <Badge>None</Badge>,
                  },
                  {
                    header: "",
                    cell: (row) => (
                      <IconButton
                        icon={Pencil}
                        label={`Edit ${row.name}`}
                        onClick={() => setEditing(row)}
                      />
                    ),
                  },
                ]}
              />
              <Pager paging={paging} of={modelProfiles} />
            </>
          )}
        </Loaded>
      </Card>
      {editing && <Editor model={editing} taken={taken} onClose={() => setEditing(undefined)} />}
    </>
  );
}

function priceOf({ inputPrice, outputPrice, provider }: Model) {
  if (inputPrice !== null) return `${money(inputPrice)} in, ${money(outputPrice)} out`;
  return provider === "local" ? "Free" : "List price";
}

function Editor({
  model,
  taken,
  onClose,
}: {
  model: Partial<Model>;
  taken: string[];
  onClose: () => void;
}) {
  const save = useAction(Save, { done: "Model saved", inline: true });
  const price = (label: string, name: "inputPrice" | "outputPrice") => (
    <Input
      label={label}
      name={name}
      type="number"
      min={0}
      step="any"
      hint="USD per million tokens."
      defaultValue={model[name] == null ? "" : Number(model[name])}
    />
  );
  return (
    <FormDialog
      title={model.name ? `Edit ${model.name}` : "Add a model"}
      submit="Save"
      action={save}
      onClose={onClose}
      onSubmit={(values) => save.run({ name: values.text("name"), profile: profileOf(values) })}
    >
      <NameField fixed={model.name} taken={taken} hint="What agents call it, such as main." />
      <div className="columns">
        <Input
          label="Provider"
          name="provider"
          list="providers"
          defaultValue={model.provider}
          required
        />
        <Input label="Model" name="model" defaultValue={model.model} required />
      </div>
      <datalist id="providers">
        {COMMON_PROVIDERS.map((each) => (
          <option key={each} value={each} />
        ))}
      </datalist>
      <StoredSecret label="API key" name="apiKey" stored={model.hasApiKey} />
      <Disclosure
        summary="Own server and prices"
        open={!!model.baseUrl || model.inputPrice != null || save.errors.length > 0}
      >
        <Input
          label="Base URL"
          name="baseUrl"
          type="url"
          hint="For an OpenAI-compatible server, with the provider openai."
          defaultValue={model.baseUrl ?? ""}
        />
        <div className="columns">
          {price("Input price", "inputPrice")}
          {price("Output price", "outputPrice")}
        </div>
        <Input
          label="Context size"
          name="contextTokens"
          type="number"
          min={1}
          hint="In tokens. Prices and size are looked up for well-known models."
          defaultValue={model.contextTokens ?? ""}
        />
      </Disclosure>
    </FormDialog>
  );
}

function profileOf(values: Values) {
  const { text, optional, number } = values;
  return {
    provider: text("provider").trim(),
    model: text("model").trim(),
    apiKey: secretOf(values, "apiKey"),
    baseUrl: optional("baseUrl"),
    inputPrice: optional("inputPrice"),
    outputPrice: optional("outputPrice"),
    contextTokens: number("contextTokens"),
  };
}
