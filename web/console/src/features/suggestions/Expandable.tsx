import { ChevronRight } from "lucide-react";
import { type ReactNode, useState } from "react";
import "./suggestions.css";

type Props = { summary: ReactNode; initiallyOpen?: boolean; children: ReactNode };

/** A row of a flush card. Its content is mounted, and so loaded, only while it is open. */
export function Expandable({ summary, initiallyOpen = false, children }: Props) {
  const [open, setOpen] = useState(initiallyOpen);
  return (
    <details
      className="expandable"
      open={open}
      onToggle={(event) => setOpen(event.currentTarget.open)}
    >
      <summary>
        <ChevronRight />
        <span className="row grow">{summary}</span>
      </summary>
      {open && <div className="stack">{children}</div>}
    </details>
  );
}
