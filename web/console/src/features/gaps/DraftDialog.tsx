import { useState } from "react";
import { graphql, useAction, useLive } from "@/api";
import type { KnowledgeDraftedFragment } from "@/gql/graphql";
import { plural } from "@/lib/format";
import { Button, Dialog, Errors, Form, Input, Loaded, NotFound, Notice, Textarea } from "@/ui";

graphql(`
  fragment KnowledgeDrafted on KnowledgeDraft {
    id name text revision placeholders stale unsupported questionCount
    knowledgeBase { name }
    sources { name }
  }
`);

const Draft = graphql(
  `query KnowledgeDraft($id: ID!) { node(id: $id) { __typename ...KnowledgeDrafted } }`,
);

const Edit = graphql(`
  mutation KnowledgeDraftEdit($id: ID!, $revision: Int!, $text: String!) {
    knowledgeDraftEdit(id: $id, revision: $revision, text: $text) { draft { revision } userErrors { code field message } }
  }
`);

const Add = graphql(`
  mutation KnowledgeDraftAdd($id: ID!, $revision: Int!, $name: String) {
    knowledgeDraftAdd(id: $id, revision: $revision, name: $name) { userErrors { code field message } }
  }
`);

export function DraftDialog({
  id,
  title,
  onClose,
}: {
  id: string;
  title: string;
  onClose: () => void;
}) {
  const live = useLive(Draft, { id });
  return (
    <Dialog
      size="wide"
      title={`Draft on ${title}`}
      description="Check every fact. Agents that search the knowledge base read the document as soon as it is added."
      onClose={onClose}
    >
      <Loaded live={live}>
        {({ node }) =>
          node?.__typename === "KnowledgeDraft" ? (
            <Editor draft={node} onAdded={onClose} />
          ) : (
            <NotFound what="draft" />
          )
        }
      </Loaded>
    </Dialog>
  );
}

function Editor({ draft, onAdded }: { draft: KnowledgeDraftedFragment; onAdded: () => void }) {
  const { id, sources, placeholders } = draft;
  const [typed, setTyped] = useState<{ text: string; revision: number }>();
  const edit = useAction(Edit, { inline: true });
  const add = useAction(Add, { inline: true, done: "Added to the knowledge base" });
  const text = typed?.text ?? draft.text ?? "";
  const open = placeholders.filter((each) => text.includes(each));
  const overtaken = typed && !edit.pending && typed.revision !== draft.revision;

  async function save() {
    if (!typed) return draft.revision;
    const saved = await edit.run({ id, ...typed });
    if (saved) setTyped(undefined);
    return saved?.draft?.revision;
  }

  async function submit(name: string | null) {
    const revision = await save();
    if (revision !== undefined && (await add.run({ id, revision, name }))) onAdded();
  }

  return (
    <Form action={add} onSubmit={({ optional }) => submit(optional("name"))}>
      <Errors errors={edit.errors} />
      {overtaken && (
        <Notice
          tone="warn"
          action={
            <Button small onClick={() => setTyped({ text, revision: draft.revision })}>
              Keep my text
            </Button>
          }
        >
          Someone else has changed this draft. Close it to read their text.
        </Notice>
      )}
      {draft.stale && (
        <Notice tone="warn">
          A document was added since this was drafted, so it may be out of date.
        </Notice>
      )}
      {draft.unsupported && (
        <Notice tone="warn" title="Unsupported: check the facts">
          No document of the knowledge base backs this draft.
        </Notice>
      )}
      {open.length > 0 && (
        <Notice title={`Fill in ${plural(open.length, "fact")} that only you know`}>
          <ul className="bullets">
            {open.map((each) => (
              <li key={each}>{each}</li>
            ))}
          </ul>
        </Notice>
      )}
      <Textarea
        mono
        label="Document"
        rows={10}
        hint={`From ${plural(draft.questionCount, "question")}${sources.length ? ` and ${sources.map((each) => each.name).join(", ")}` : ""}.`}
        value={text}
        onChange={(event) =>
          setTyped({ text: event.target.value, revision: typed?.revision ?? draft.revision })
        }
      />
      <Input label="File name" name="name" defaultValue={draft.name ?? ""} />
      <div className="row end">
        <Button disabled={!typed} pending={edit.pending} onClick={save}>
          Save the draft
        </Button>
        <Button type="submit" variant="primary" pending={add.pending}>
          Add to {draft.knowledgeBase?.name ?? "the knowledge base"}
        </Button>
      </div>
    </Form>
  );
}
