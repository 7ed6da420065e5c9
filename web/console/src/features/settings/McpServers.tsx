import { Pencil, Plug, Plus, RefreshCw } from "lucide-react";
import { useState } from "react";
import { graphql, useAction, useLive } from "@/api";
import type { McpRowFragment as Server } from "@/gql/graphql";
import { plural } from "@/lib/format";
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
  Time,
  usePaging,
  type Values,
} from "@/ui";
import { NameField } from "./NameField";
import { StoredSecret, secretOf } from "./StoredSecret";

graphql(
  `fragment McpRow on McpServer { id name url apiKeyHeader timeout hasApiKey inspectedAt tools { name description readOnly } }`,
);

const List = graphql(`
  query McpServers($first: Int, $after: String) {
    mcpServers(first: $first, after: $after) { totalCount pageInfo { hasNextPage endCursor } nodes { ...McpRow } }
  }
`);

const Save = graphql(`
  mutation McpSave($name: String!, $server: McpServerInput!) {
    mcpServerSave(name: $name, server: $server) { userErrors { code field message } }
  }
`);

const Inspect = graphql(`
  mutation McpInspect($name: String!) { mcpServerInspect(name: $name) { userErrors { code field message } } }
`);

export function McpServers() {
  const paging = usePaging(null, 100);
  const live = useLive(List, paging.variables);
  const [editing, setEditing] = useState<Partial<Server>>();
  const taken = live.data?.mcpServers.nodes.map((each) => each.name) ?? [];
  return (
    <>
      <Card
        title="MCP servers"
        description="Tools that agents can be given."
        actions={
          <Button icon={Plus} onClick={() => setEditing({})}>
            Add server
          </Button>
        }
        flush
      >
        <Loaded live={live}>
          {({ mcpServers }) => (
            <>
              {!mcpServers.totalCount && <Empty icon={Plug} title="No MCP servers yet" />}
              <ul className="list">
                {mcpServers.nodes.map((each) => (
                  <Row key={each.id} server={each} onEdit={() => setEditing(each)} />
                ))}
              </ul>
              <Pager paging={paging} of={mcpServers} />
            </>
          )}
        </Loaded>
      </Card>
      {editing && <Editor server={editing} taken={taken} onClose={() => setEditing(undefined)} />}
    </>
  );
}

function Row({
  server: { name, url, tools, inspectedAt },
  onEdit,
}: {
  server: Server;
  onEdit: () => void;
}) {
  const inspect = useAction(Inspect, { done: `Read the tools of ${name}` });
  return (
    <li className="stack tight">
      <div className="row">
        <div className="grow">
          <p className="strong">{name}</p>
          <p className="muted small prewrap">{url}</p>
        </div>
        <Button
          small
          icon={RefreshCw}
          pending={inspect.pending}
          onClick={() => inspect.run({ name })}
        >
          Read tools
        </Button>
        <IconButton icon={Pencil} label={`Edit ${name}`} onClick={onEdit} />
      </div>
      {inspectedAt ? (
        <Disclosure
          summary={
            <span>
              {plural(tools.length, "tool")}, read <Time at={inspectedAt} />
            </span>
          }
        >
          {tools.map((tool) => (
            <div key={tool.name}>
              <p className="row">
                <code>{tool.name}</code>{" "}
                {tool.readOnly ? <Badge>Reads</Badge> : <Badge tone="warn">May write</Badge>}
              </p>
              <p className="muted clamp">{tool.description}</p>
            </div>
          ))}
        </Disclosure>
      ) : (
        <Badge tone="warn">Its tools have not been read</Badge>
      )}
    </li>
  );
}

function Editor({
  server,
  taken,
  onClose,
}: {
  server: Partial<Server>;
  taken: string[];
  onClose: () => void;
}) {
  const save = useAction(Save, { done: "Server saved", inline: true });
  const submit = (values: Values) =>
    save.run({
      name: values.text("name"),
      server: {
        url: values.text("url"),
        apiKey: secretOf(values, "apiKey"),
        apiKeyHeader: values.optional("apiKeyHeader"),
        timeout: values.number("timeout"),
      },
    });
  return (
    <FormDialog
      title={server.name ? `Edit ${server.name}` : "Add an MCP server"}
      submit="Save"
      action={save}
      onClose={onClose}
      onSubmit={submit}
    >
      <NameField fixed={server.name} taken={taken} hint="What agents call it." />
      <Input label="Address" name="url" type="url" defaultValue={server.url} required />
      <StoredSecret label="API key" name="apiKey" stored={server.hasApiKey} />
      <div className="columns">
        <Input
          label="Key header"
          name="apiKeyHeader"
          hint="Empty sends a bearer token."
          defaultValue={server.apiKeyHeader ?? ""}
        />
        <Input
          label="Timeout"
          name="timeout"
          type="number"
          min={0}
          step="any"
          hint="Seconds for one call."
          defaultValue={server.timeout ?? 60}
          required
        />
      </div>
    </FormDialog>
  );
}
