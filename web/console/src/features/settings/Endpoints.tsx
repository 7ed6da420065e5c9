import { Pencil, Plus, Server } from "lucide-react";
import { useState } from "react";
import { graphql, useAction, useLive } from "@/api";
import type { EndpointsRowFragment as Endpoint } from "@/gql/graphql";
import {
  Badge,
  Button,
  Card,
  Checkbox,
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

graphql(`fragment EndpointsRow on Endpoint { id name url honoursIsolation timeout hasSecret }`);

const List = graphql(`
  query Endpoints($first: Int, $after: String) {
    endpoints(first: $first, after: $after) { totalCount pageInfo { hasNextPage endCursor } nodes { ...EndpointsRow } }
  }
`);

const Save = graphql(`
  mutation EndpointSave($name: String!, $endpoint: EndpointInput!) {
    endpointSave(name: $name, endpoint: $endpoint) { userErrors { code field message } }
  }
`);

export function Endpoints() {
  const paging = usePaging(null, 100);
  const live = useLive(List, paging.variables);
  const [editing, setEditing] = useState<Partial<Endpoint>>();
  const taken = live.data?.endpoints.nodes.map((each) => each.name) ?? [];
  return (
    <>
      <Card
        title="Endpoints"
        description="Agents that run in your own code."
        actions={
          <Button icon={Plus} onClick={() => setEditing({})}>
            Add endpoint
          </Button>
        }
        flush
      >
        <Loaded live={live}>
          {({ endpoints }) => (
            <>
              <Table
                label="Endpoints"
                rows={endpoints.nodes}
                empty={<Empty icon={Server} title="No endpoints yet" />}
                columns={[
                  {
                    header: "Endpoint",
                    cell: (row) => (
                      <>
                        <p className="strong">{row.name}</p>
                        <p className="muted small prewrap">{row.url}</p>
                      </>
                    ),
                  },
                  {
                    header: "Requests",
                    wide: true,
                    cell: (row) => (row.hasSecret ? "Signed" : "Not signed"),
                  },
                  {
                    header: "Evals",
                    cell: (row) =>
                      row.honoursIsolation ? (
                        <Badge tone="good">Allowed</Badge>
                      ) : (
                        <Badge tone="warn">Refused</Badge>
                      ),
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
              <Pager paging={paging} of={endpoints} />
            </>
          )}
        </Loaded>
      </Card>
      {editing && <Editor endpoint={editing} taken={taken} onClose={() => setEditing(undefined)} />}
    </>
  );
}

function Editor({
  endpoint,
  taken,
  onClose,
}: {
  endpoint: Partial<Endpoint>;
  taken: string[];
  onClose: () => void;
}) {
  const save = useAction(Save, { done: "Endpoint saved", inline: true });
  const submit = (values: Values) =>
    save.run({
      name: values.text("name"),
      endpoint: {
        url: values.text("url"),
        secret: secretOf(values, "secret"),
        honoursIsolation: values.checked("honoursIsolation"),
        timeout: values.number("timeout"),
      },
    });
  return (
    <FormDialog
      title={endpoint.name ? `Edit ${endpoint.name}` : "Add an endpoint"}
      submit="Save"
      action={save}
      onClose={onClose}
      onSubmit={submit}
    >
      <NameField fixed={endpoint.name} taken={taken} hint="What agents call it." />
      <Input label="Address" name="url" type="url" defaultValue={endpoint.url} required />
      <StoredSecret label="Signing secret" name="secret" stored={endpoint.hasSecret} />
      <Input
        label="Timeout"
        name="timeout"
        type="number"
        min={0}
        step="any"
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
    </FormDialog>
  );
}
