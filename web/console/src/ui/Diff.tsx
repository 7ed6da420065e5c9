import { graphql } from "@/gql";
import type { DiffLineFragment as Line } from "@/gql/graphql";
import { plural } from "@/lib/format";
import { signal } from "@/lib/signal";
import { Segmented } from "./Fields";

graphql(`
  fragment DiffLine on DiffLine {
    kind oldNumber newNumber text folded
    segments { text changed }
  }
`);

const layout = signal(localStorage.getItem("diff") ?? "unified");

const LAYOUTS = [
  { value: "unified", label: "Unified" },
  { value: "split", label: "Side by side" },
];

/** Switches every diff, and is remembered. A phone has room for one column only. */
export function DiffLayout() {
  const choose = (value: string) => {
    localStorage.setItem("diff", value);
    layout.set(value);
  };
  return (
    <div className="only-wide">
      <Segmented
        label="Layout of differences"
        options={LAYOUTS}
        value={layout.useValue()}
        onChange={choose}
      />
    </div>
  );
}

export function Diff({ lines }: { lines: readonly Line[] }) {
  const split = layout.useValue() === "split" && matchMedia("(width >= 800px)").matches;
  if (!lines.length) return <p className="diff diff-fold">No differences</p>;
  const rows = split ? paired(lines) : lines.map((line) => [line]);
  return (
    <div className="diff">
      {rows.map((row, index) =>
        row[0]?.kind === "FOLDED" ? (
          <div key={index} className="diff-fold">
            {plural(row[0].folded, "unchanged line")}
          </div>
        ) : (
          <div key={index} className="diff-row">
            {row.map((line, side) => (
              <Side key={side} line={line} old={split ? side === 0 : line?.kind === "REMOVED"} />
            ))}
          </div>
        ),
      )}
    </div>
  );
}

/** Puts each run of added lines beside the removed lines before it. */
function paired(lines: readonly Line[]) {
  const rows: (Line | undefined)[][] = [];
  let open = 0;
  for (const line of lines) {
    const waiting = rows[open];
    if (line.kind === "REMOVED") rows.push([line, undefined]);
    else if (line.kind === "ADDED" && waiting) rows[open++] = [waiting[0], line];
    else open = rows.push([line.kind === "ADDED" ? undefined : line, line]);
  }
  return rows;
}

const SIGNS: Record<string, string> = { ADDED: "+", REMOVED: "−" };

function Side({ line, old }: { line: Line | undefined; old: boolean }) {
  if (!line) return <div className="diff-line diff-none" />;
  const Mark = line.kind === "ADDED" ? "ins" : "del";
  const marked = line.segments.map(({ text, changed }, index) =>
    changed ? <Mark key={index}>{text}</Mark> : text,
  );
  return (
    <div className={`diff-line diff-${line.kind.toLowerCase()}`}>
      <span className="diff-number" aria-hidden>
        {old ? line.oldNumber : line.newNumber}
      </span>
      <span className="diff-sign">{SIGNS[line.kind]}</span>
      <span className="diff-text">{marked.length ? marked : line.text}</span>
    </div>
  );
}
