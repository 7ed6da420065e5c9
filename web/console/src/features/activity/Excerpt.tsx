import { Link } from "react-router";
import "./activity.css";

type Props = { question: string; note: string | null | undefined; open: string | (() => void) };

/** A table's cell with a question over one line about it. `open` is an address or an action. */
export function Excerpt({ question, note, open }: Props) {
  const text = <span className="clamp">{question || "No question"}</span>;
  return (
    <div className="activity-excerpt">
      {typeof open === "string" ? (
        <Link className="row-link" to={open}>
          {text}
        </Link>
      ) : (
        <button type="button" className="row-link" onClick={open}>
          {text}
        </button>
      )}
      <span className="muted small truncate">{note}</span>
    </div>
  );
}
