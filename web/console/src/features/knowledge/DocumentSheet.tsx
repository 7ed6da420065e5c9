import { Trash2 } from "lucide-react";
import { useState } from "react";
import { graphql, useAction, useLive } from "@/api";
import type { DocumentDetailFragment } from "@/gql/graphql";
import {
  Badge,
  Button,
  Checkbox,
  Dialog,
  Disclosure,
  Empty,
  Form,
  JsonField,
  jsonOf,
  Loaded,
  Markdown,
  Time,
  useDeleting,
  type Values,
} from "@/ui";
import { useBase } from "./Base";

graphql(`
  fragment DocumentDetail on Document { id name format text metadata fromProject updatedAt readers { id } }
`);

const Query = graphql(`
  query DocumentById($id: ID!) { node(id: $id) { __typename ...DocumentDetail } }
`);

const Members = graphql(`
  query DocumentReaders { members(first: 1000) { nodes { id name } } }
`);

const Update = graphql(`
  mutation DocumentUpdate($id: ID!, $metadata: JSON, $readerIds: [ID!], $openToAll: Boolean!) {
    documentUpdate(id: $id, metadata: $metadata, readerIds: $readerIds, openToAll: $openToAll) { userErrors { code field message } }
  }
`);

const Delete = graphql(`
  mutation DocumentDelete($id: ID!) { documentDelete(id: $id) { userErrors { code field message } } }
`);

const SHOWN_CHARACTERS = 200_000;

type Props = { shown: DocumentDetailFragment };

export function DocumentSheet({ id, onClose }: { id: string; onClose: () => void }) {
  const base = useBase();
  const live = useLive(
    Query,
    { id },
    { when: (change) => change.topic === base.id && change.kind !== "embedding" },
  );
  const shown = live.data?.node?.__typename === "Document" ? live.data.node : undefined;
  const text = shown?.text.slice(0, SHOWN_CHARACTERS) ?? "";
  return (
    <Dialog title={shown?.name ?? "Document"} size="side" onClose={onClose}>
      <Loaded live={live}>
        {() =>
          !shown ? (
            <Empty title="There is no such document" />
          ) : (
            <>
              <div className="row">
                <span className="muted">
                  Changed <Time at={shown.updatedAt} />
                </span>
                {shown.fromProject && <Badge>Kept in step with the project's files</Badge>}
                <span className="grow" />
                {base.mayEdit && <Deleting shown={shown} onDone={onClose} />}
              </div>
              {base.mayEdit && (
                <Disclosure summary="Metadata and readers">
                  <Access shown={shown} />
                </Disclosure>
              )}
              <hr />
              {shown.format === "MARKDOWN" ? (
                <Markdown text={text} />
              ) : (
                <p className="prewrap">{text}</p>
              )}
              {text !== shown.text && (
                <p className="muted">Only the beginning is shown. Searches read all of it.</p>
              )}
            </>
          )
        }
      </Loaded>
    </Dialog>
  );
}

function Deleting({ shown: { id, name }, onDone }: Props & { onDone: () => void }) {
  const { ask, dialog } = useDeleting({
    name,
    consequence: "Agents stop finding it at once.",
    mutation: Delete,
    variables: { id },
    leave: onDone,
  });
  return (
    <>
      <Button small icon={Trash2} onClick={ask}>
        Delete
      </Button>
      {dialog}
    </>
  );
}

function Access({ shown }: Props) {
  const [restricted, setRestricted] = useState(!!shown.readers);
  const members = useLive(Members, {}).data?.members.nodes;
  const update = useAction(Update, { inline: true, done: "Saved" });
  const submit = (values: Values) =>
    update.run({
      id: shown.id,
      metadata: jsonOf(values, "metadata") ?? {},
      readerIds: restricted ? values.all("reader") : null,
      openToAll: !restricted,
    });
  return (
    <Form action={update} onSubmit={submit}>
      <JsonField
        name="metadata"
        label="Metadata"
        hint="What search filters match."
        placeholder='{"country": "DE"}'
        value={shown.metadata}
      />
      <Checkbox
        label="Only some members may read it"
        hint="The knowledge base's editors always may."
        checked={restricted}
        onChange={() => setRestricted(!restricted)}
      />
      {restricted && (
        <div className="columns">
          {members?.map(({ id, name }) => (
            <Checkbox
              key={id}
              name="reader"
              value={id}
              label={name}
              defaultChecked={shown.readers?.some((reader) => reader.id === id)}
            />
          ))}
        </div>
      )}
      <div>
        <Button type="submit" disabled={!members} pending={update.pending}>
          Save
        </Button>
      </div>
    </Form>
  );
}
