import { Server } from "lucide-react";
import { graphql } from "@/api";
import type { EndpointsRowFragment as Endpoint } from "@/gql/graphql";
import { AmountInput, Badge, Checkbox, type Column, Input, type Values } from "@/ui";
import { NameAndAddress, Registry } from "./Registry";
import { StoredSecret, secretOf } from "./StoredSecret";

graphql(`fragment EndpointsRow on Endpoint { id name url honoursIsolation timeout hasSecret }`);

const List = graphql(`
  query Endpoints($first: Int, $after: String) {
    entries: endpoints(first: $first, after: $after) { totalCount pageInfo { hasNextPage endCursor } nodes { ...EndpointsRow } }
  }
`);

const Delete = graphql(`
  mutation EndpointDelete($name: String!) { endpointDelete(name: $name) { userErrors { code field message } } }
`);
const Save = graphql(`
  mutation EndpointSave($name: String!, $endpoint: EndpointInput!) {
    endpointSave(name: $name, endpoint: $endpoint) { userErrors { code field message } }
  }
`);

const COLUMNS: Column<Endpoint>[] = [
  { header: "Endpoint", cell: NameAndAddress },
  { header: "Requests", wide: true, cell: (row) => (row.hasSecret ? "Signed" : "Not signed") },
  {
    header: "Evals",
    cell: (row) =>
      row.honoursIsolation ? (
        <Badge tone="good">Allowed</Badge>
      ) : (
        <Badge tone="warn">Refused</Badge>
      ),
  },
];

export function Endpoints() {
  return (
    <Registry
      title="Endpoints"
      description="Agents that run in your own code."
      noun="endpoint"
      icon={Server}
      list={List}
      columns={COLUMNS}
      fields={fieldsOf}
      saving={Save}
      removal={Delete}
      variablesOf={(name, values) => ({ name, endpoint: endpointOf(values) })}
    />
  );
}

const fieldsOf = (endpoint: Partial<Endpoint>) => (
  <>
    <Input label="Address" name="url" type="url" defaultValue={endpoint.url} required />
    <StoredSecret label="Signing secret" name="secret" stored={endpoint.hasSecret} />
    <AmountInput
      label="Timeout"
      name="timeout"
      hint="Seconds for one answer."
      defaultValue={endpoint.timeout ?? 120}
      required
    />
    <Checkbox
      label="It changes nothing when a request is marked as isolated"
      name="honoursIsolation"
      hint="Evals are refused until this is true."
      defaultChecked={endpoint.honoursIsolation}
    />
  </>
);

const endpointOf = (values: Values) => ({
  url: values.text("url"),
  secret: secretOf(values, "secret"),
  honoursIsolation: values.checked("honoursIsolation"),
  timeout: values.number("timeout"),
});
