import { useState } from "react";
import { graphql, useAction, useLive } from "@/api";
import { Button, FormDialog, Loaded, SearchBox, Select } from "@/ui";

const Documents = graphql(`
  query CoveringDocuments($base: String!, $text: String) {
    knowledgeBase(name: $base) { documents(nameContains: $text, first: 100) { nodes { id name } } }
  }
`);

const Cover = graphql(`
  mutation KnowledgeTopicCover($id: ID!, $document: ID) {
    knowledgeTopicCover(id: $id, document: $document) { userErrors { code field message } }
  }
`);

type Props = { topic: { id: string; covered: boolean }; bases: string[] };

/** Says that an existing document answers a topic, or takes that back. */
export function Covering({ topic: { id, covered }, bases }: Props) {
  const [open, setOpen] = useState(false);
  const reopen = useAction(Cover, { done: "The topic is open again" });
  if (covered)
    return (
      <Button small pending={reopen.pending} onClick={() => reopen.run({ id, document: null })}>
        Reopen
      </Button>
    );
  if (!bases.length) return null;
  return (
    <>
      <Button small variant="ghost" onClick={() => setOpen(true)}>
        Mark as covered
      </Button>
      {open && <CoverDialog id={id} bases={bases} onClose={() => setOpen(false)} />}
    </>
  );
}

function CoverDialog({ id, bases, onClose }: { id: string; bases: string[]; onClose: () => void }) {
  const [base, setBase] = useState(bases[0] ?? "");
  const [text, setText] = useState("");
  const live = useLive(Documents, { base, text: text || null });
  const documents = live.data?.knowledgeBase?.documents.nodes ?? [];
  const cover = useAction(Cover, { inline: true, done: "Marked as covered" });
  return (
    <FormDialog
      title="Which document covers it?"
      submit="Mark as covered"
      action={cover}
      onSubmit={(values) => cover.run({ id, document: values.text("document") })}
      onClose={onClose}
    >
      {bases.length > 1 && (
        <Select
          label="Knowledge base"
          value={base}
          onChange={(event) => setBase(event.target.value)}
          options={bases.map((name) => ({ value: name, label: name }))}
        />
      )}
      <div className="row">
        <SearchBox label="Find a document" value={text} onChange={setText} />
      </div>
      <Loaded live={live} />
      <Select
        label="Document"
        name="document"
        required
        options={documents.map((each) => ({ value: each.id, label: each.name }))}
      />
    </FormDialog>
  );
}
