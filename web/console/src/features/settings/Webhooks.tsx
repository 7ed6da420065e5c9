import { Pause, Pencil, Play, Plus, Webhook as WebhookIcon } from "lucide-react";
import { useState } from "react";
import { graphql, useAction, useLive } from "@/api";
import type { WebhooksRowFragment as Webhook } from "@/gql/graphql";
import {
  Button,
  Card,
  Empty,
  FormDialog,
  Input,
  Loaded,
  Menu,
  MenuItem,
  PagedTable,
  Status,
  useDeleting,
  usePaging,
  useParam,
  type Values,
} from "@/ui";
import { Deliveries } from "./Deliveries";
import { Secret } from "./Secret";

graphql(`fragment WebhooksRow on Webhook { id name url types pausedBecause }`);

const List = graphql(`
  query Webhooks($first: Int, $after: String) {
    webhooks(first: $first, after: $after) { totalCount pageInfo { hasNextPage endCursor } nodes { ...WebhooksRow } }
  }
`);

const Create = graphql(`
  mutation WebhookCreate($name: String!, $url: String!, $types: [String!]) {
    webhookCreate(name: $name, url: $url, types: $types) { secret userErrors { code field message } }
  }
`);

const Update = graphql(`
  mutation WebhookUpdate($id: ID!, $types: [String!], $paused: Boolean) {
    webhookUpdate(id: $id, types: $types, paused: $paused) { userErrors { code field message } }
  }
`);

const Delete = graphql(`
  mutation WebhookDelete($id: ID!) { webhookDelete(id: $id) { userErrors { code field message } } }
`);

export default function Webhooks() {
  const paging = usePaging();
  const live = useLive(List, paging.variables);
  const [open, setOpen] = useParam("webhook");
  return (
    <Card
      title="Webhooks"
      description="Signed messages that tell another program of events."
      actions={<NewWebhook />}
      flush
    >
      <Loaded live={live}>
        {({ webhooks }) => (
          <>
            <PagedTable
              label="Webhooks"
              paging={paging}
              of={webhooks}
              empty={<Empty icon={WebhookIcon} title="No webhooks yet" />}
              columns={[
                {
                  header: "Webhook",
                  cell: (row) => (
                    <>
                      <button type="button" className="row-link" onClick={() => setOpen(row.id)}>
                        {row.name}
                      </button>
                      <p className="muted small prewrap">{row.url}</p>
                    </>
                  ),
                },
                { header: "Events", wide: true, cell: (row) => row.types.join(", ") || "All" },
                {
                  header: "State",
                  cell: (row) => (
                    <>
                      <Status value={row.pausedBecause ? "PAUSED" : "ACTIVE"} />
                      <p className="muted small">{row.pausedBecause}</p>
                    </>
                  ),
                },
                { header: "", cell: (row) => <Actions webhook={row} /> },
              ]}
            />
            {open && <Deliveries id={open} onClose={() => setOpen(null)} />}
          </>
        )}
      </Loaded>
    </Card>
  );
}

function TypesField({ types = [] }: { types?: string[] }) {
  return (
    <Input
      label="Events"
      name="types"
      hint="Types or their beginnings, such as: agent.published, session. Empty sends all."
      defaultValue={types.join(", ")}
    />
  );
}

const typesOf = ({ text }: Values) =>
  text("types")
    .split(/[\s,]+/)
    .filter(Boolean);

function NewWebhook() {
  const [open, setOpen] = useState(false);
  const [secret, setSecret] = useState<string | null>();
  const create = useAction(Create, { inline: true });
  async function submit(values: Values) {
    const made = await create.run({
      name: values.text("name"),
      url: values.text("url"),
      types: typesOf(values),
    });
    setSecret(made?.secret);
    return made;
  }
  return (
    <>
      <Button variant="primary" icon={Plus} onClick={() => setOpen(true)}>
        Add webhook
      </Button>
      {open && (
        <FormDialog
          title="Add a webhook"
          submit="Add"
          action={create}
          onClose={() => setOpen(false)}
          onSubmit={submit}
        >
          <Input label="Name" name="name" required />
          <Input label="Address" name="url" type="url" required />
          <TypesField />
        </FormDialog>
      )}
      {secret && (
        <Secret
          title="Its signing secret"
          description="Verify each request with it. It is not shown again."
          secret={secret}
          onClose={() => setSecret(null)}
        />
      )}
    </>
  );
}

function Actions({ webhook: { id, name, types, pausedBecause } }: { webhook: Webhook }) {
  const [choosing, setChoosing] = useState(false);
  const pause = useAction(Update);
  const update = useAction(Update, { done: "Events saved", inline: true });
  const deleting = useDeleting({
    name,
    consequence: "Its log of deliveries goes with it.",
    mutation: Delete,
    variables: { id },
  });
  return (
    <>
      <Menu label={`Actions for ${name}`}>
        <MenuItem icon={Pencil} onSelect={() => setChoosing(true)}>
          Choose events
        </MenuItem>
        <MenuItem
          icon={pausedBecause ? Play : Pause}
          onSelect={() => pause.run({ id, paused: !pausedBecause })}
        >
          {pausedBecause ? "Resume" : "Pause"}
        </MenuItem>
        {deleting.item}
      </Menu>
      {choosing && (
        <FormDialog
          title={`Events of ${name}`}
          submit="Save"
          action={update}
          onClose={() => setChoosing(false)}
          onSubmit={(values) => update.run({ id, types: typesOf(values) })}
        >
          <TypesField types={types} />
        </FormDialog>
      )}
      {deleting.dialog}
    </>
  );
}
