import { useState } from "react";
import type { ActionState } from "@/api";
import { fileInput } from "@/lib/files";
import { Button, Code, Dialog, Disclosure, FileDrop, Notice } from "@/ui";

type Imported = { summary: string; notes: readonly string[] };

type Props = {
  title: string;
  /** A small CSV file that would be accepted. */
  example: string;
  action: ActionState;
  send: (file: Awaited<ReturnType<typeof fileInput>>) => Promise<Imported | undefined>;
  onClose: () => void;
};

export function ImportDialog({ title, example, action, send, onClose }: Props) {
  const [imported, setImported] = useState<Imported>();
  const close = () => {
    action.reset();
    onClose();
  };
  const take = async ([file]: File[]) => file && setImported(await send(await fileInput(file)));
  return (
    <Dialog title={title} description="All rows are taken, or none." onClose={close}>
      {imported ? (
        <>
          <div role="status">
            <Notice tone="good">{imported.summary}</Notice>
          </div>
          {imported.notes.map((note) => (
            <Notice key={note} tone="warn">
              {note}
            </Notice>
          ))}
          <div className="row end">
            <Button variant="primary" autoFocus onClick={close}>
              Done
            </Button>
          </div>
        </>
      ) : (
        <>
          <FileDrop
            hint="CSV, TSV, JSONL, JSON or xlsx"
            accept=".csv,.tsv,.jsonl,.json,.xlsx"
            pending={action.pending}
            onFiles={take}
          />
          {action.errors.map(({ message }) => (
            <Notice key={message} tone="bad" title="Nothing was imported">
              <p className="prewrap">{message}</p>
            </Notice>
          ))}
          <Disclosure summary="What should the file look like?">
            <Code value={example} />
          </Disclosure>
        </>
      )}
    </Dialog>
  );
}
