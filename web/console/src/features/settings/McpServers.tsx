import { Plug, RefreshCw } from "lucide-react";
import { useState } from "react";
import { graphql, useAction } from "@/api";
import type { McpRowFragment as Server } from "@/gql/graphql";
import { plural } from "@/lib/format";
import { AmountInput, Badge, Button, type Column, Dialog, Input, Time, type Values } from "@/ui";
import { NameAndAddress, Registry } from "./Registry";
import { StoredSecret, secretOf } from "./StoredSecret";

graphql(
  `fragment McpRow on McpServer { id name url apiKeyHeader timeout hasApiKey inspectedAt tools { name description readOnly } }`,
);

const List = graphql(`
  query McpServers($first: Int, $after: String) {
    entries: mcpServers(first: $first, after: $after) { totalCount pageInfo { hasNextPage endCursor } nodes { ...McpRow } }
  }
`);

const Delete = graphql(`
  mutation McpDelete($name: String!) { mcpServerDelete(name: $name) { userErrors { code field message } } }
`);
const Save = graphql(`
  mutation McpSave($name: String!, $server: McpServerInput!) {
    mcpServerSave(name: $name, server: $server) { userErrors { code field message } }
  }
`);

const Inspect = graphql(`
  mutation McpInspect($name: String!) { mcpServerInspect(name: $name) { userErrors { code field message } } }
`);

const COLUMNS: Column<Server>[] = [
  { header: "Server", cell: NameAndAddress },
  { header: "Tools", cell: (server) => <Tools server={server} /> },
];

export function McpServers() {
  return (
    <Registry
      title="MCP servers"
      description="Tools that agents can be given."
      noun="server"
      icon={Plug}
      list={List}
      columns={COLUMNS}
      fields={fieldsOf}
      saving={Save}
      removal={Delete}
      variablesOf={(name, values) => ({ name, server: serverOf(values) })}
    />
  );
}

function Tools({ server: { name, tools, inspectedAt } }: { server: Server }) {
  const [open, setOpen] = useState(false);
  const inspect = useAction(Inspect, { done: `Read the tools of ${name}` });
  const read = (
    <Button small icon={RefreshCw} pending={inspect.pending} onClick={() => inspect.run({ name })}>
      Read tools
    </Button>
  );
  if (!inspectedAt) return read;
  return (
    <>
      <button type="button" className="link" onClick={() => setOpen(true)}>
        {plural(tools.length, "tool")}
      </button>
      {open && (
        <Dialog
          size="side"
          title={`Tools of ${name}`}
          description={
            <>
              Read <Time at={inspectedAt} />
            </>
          }
          onClose={() => setOpen(false)}
        >
          <div>{read}</div>
          {tools.map((tool) => (
            <div key={tool.name}>
              <p className="row">
                <code>{tool.name}</code>
                {tool.readOnly ? <Badge>Reads</Badge> : <Badge tone="warn">May write</Badge>}
              </p>
              <p className="muted clamp">{tool.description}</p>
            </div>
          ))}
        </Dialog>
      )}
    </>
  );
}

const fieldsOf = (server: Partial<Server>) => (
  <>
    <Input label="Address" name="url" type="url" defaultValue={server.url} required />
    <StoredSecret label="API key" name="apiKey" stored={server.hasApiKey} />
    <div className="columns">
      <Input
        label="Key header"
        name="apiKeyHeader"
        hint="Empty sends a bearer token."
        defaultValue={server.apiKeyHeader ?? ""}
      />
      <AmountInput
        label="Timeout"
        name="timeout"
        hint="Seconds for one call."
        defaultValue={server.timeout ?? 60}
        required
      />
    </div>
  </>
);

const serverOf = (values: Values) => ({
  url: values.text("url"),
  apiKey: secretOf(values, "apiKey"),
  apiKeyHeader: values.optional("apiKeyHeader"),
  timeout: values.number("timeout"),
});
