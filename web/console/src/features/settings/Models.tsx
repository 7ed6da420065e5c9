import { Cpu } from "lucide-react";
import { graphql } from "@/api";
import type { ModelsRowFragment as Model } from "@/gql/graphql";
import { money } from "@/lib/format";
import { AmountInput, Badge, type Column, Disclosure, Input, type Values } from "@/ui";
import { Registry } from "./Registry";

import { StoredSecret, secretOf } from "./StoredSecret";

graphql(
  `fragment ModelsRow on ModelProfile { name provider model baseUrl contextTokens hasApiKey inputPrice outputPrice }`,
);

const List = graphql(`
  query Models($first: Int, $after: String) {
    entries: modelProfiles(first: $first, after: $after) { totalCount pageInfo { hasNextPage endCursor } nodes { ...ModelsRow } }
  }
`);

const Delete = graphql(`
  mutation ModelDelete($name: String!) { modelProfileDelete(name: $name) { userErrors { code field message } } }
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

const COLUMNS: Column<Model>[] = [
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
    cell: (row) => (row.hasApiKey ? <Badge tone="good">Stored</Badge> : <Badge>None</Badge>),
  },
];

export default function Models() {
  return (
    <Registry
      title="Models"
      description="Agents, judges and helpers use these by name."
      noun="model"
      icon={Cpu}
      list={List}
      columns={COLUMNS}
      fields={(model, refused) => <Fields model={model} refused={refused} />}
      saving={Save}
      removal={Delete}
      variablesOf={(name, values) => ({ name, profile: profileOf(values) })}
    />
  );
}

function priceOf({ inputPrice, outputPrice, provider }: Model) {
  if (inputPrice !== null) return `${money(inputPrice)} in, ${money(outputPrice)} out`;
  return provider === "local" ? "Free" : "List price";
}

function Fields({ model, refused }: { model: Partial<Model>; refused: boolean }) {
  const price = (label: string, name: "inputPrice" | "outputPrice") => (
    <AmountInput
      label={label}
      name={name}
      hint="USD per million tokens."
      defaultValue={model[name] == null ? "" : Number(model[name])}
    />
  );
  return (
    <>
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
        open={!!model.baseUrl || model.inputPrice != null || refused}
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
    </>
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
