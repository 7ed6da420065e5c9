import { useState } from "react";
import { graphql } from "@/api";
import { mutate } from "@/api/client";
import { fileInput } from "@/lib/files";
import { Badge, Button, Checkbox, Dialog, FileDrop } from "@/ui";

const Add = graphql(`
  mutation DocumentAdd($base: ID!, $file: FileInput!, $replace: Boolean!) {
    documentAdd(knowledgeBase: $base, file: $file, replace: $replace) { userErrors { code field message } }
  }
`);

/** Sends files one by one, so that a bad one does not keep the others out. */
export function Upload({ base, onClose }: { base: string; onClose: () => void }) {
  const [replace, setReplace] = useState(false);
  const [pending, setPending] = useState(false);
  const [sent, setSent] = useState<{ name: string; problem?: string }[]>([]);
  const send = async (file: File) => {
    const { data, error } = await mutate(Add, { base, replace, file: await fileInput(file) });
    return (data?.documentAdd.userErrors[0] ?? error)?.message;
  };
  const sendAll = async (files: File[]) => {
    setPending(true);
    setSent([]);
    for (const file of files) {
      const problem = await send(file).catch(() => "The file could not be read.");
      setSent((last) => [...last, { name: file.name, problem }]);
    }
    setPending(false);
  };
  return (
    <Dialog
      title="Upload documents"
      description="Agents that use this knowledge base find them at once."
      onClose={onClose}
    >
      <FileDrop
        multiple
        hint="Markdown, text, HTML or PDF"
        accept=".md,.markdown,.mdx,.txt,.text,.rst,.html,.htm,.pdf"
        pending={pending}
        onFiles={sendAll}
      />
      <Checkbox
        label="Replace documents of the same name"
        checked={replace}
        onChange={() => setReplace(!replace)}
      />
      <ul className="stack tight" aria-live="polite">
        {sent.map(({ name, problem }, index) => (
          <li key={index}>
            <div className="row between">
              {name}
              <Badge tone={problem ? "bad" : "good"}>{problem ? "Not added" : "Added"}</Badge>
            </div>
            {problem && <p className="muted small">{problem}</p>}
          </li>
        ))}
      </ul>
      <div className="row end">
        <Button pending={pending} onClick={onClose}>
          Done
        </Button>
      </div>
    </Dialog>
  );
}
