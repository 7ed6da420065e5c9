import { FileUp, LoaderCircle } from "lucide-react";
import "./file-drop.css";

type DropProps = {
  hint: string;
  accept: string;
  multiple?: boolean;
  pending: boolean;
  onFiles: (files: File[]) => unknown;
};

/** The input lies over the whole area, so the browser itself takes what is dropped. */
export function FileDrop({ hint, pending, onFiles, ...input }: DropProps) {
  return (
    <label className="file-drop">
      {pending ? <LoaderCircle className="spin" /> : <FileUp />}
      <span className="strong">
        {pending
          ? "Reading…"
          : input.multiple
            ? "Choose files, or drop them here"
            : "Choose a file, or drop it here"}
      </span>
      <span className="muted small">{hint}</span>
      <input
        type="file"
        {...input}
        onChange={({ target }) => {
          if (!pending) onFiles([...(target.files ?? [])]);
          // Without this, choosing a file again after mending it would be no change.
          target.value = "";
        }}
      />
    </label>
  );
}
