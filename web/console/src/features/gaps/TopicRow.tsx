import { BookCheck } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Link } from "react-router";
import { graphql } from "@/api";
import type { TopicFragment } from "@/gql/graphql";
import { to } from "@/lib/addresses";
import { day, plural } from "@/lib/format";
import { Badge, Button, Status, Time } from "@/ui";
import { DraftDialog } from "./DraftDialog";
import { WriteDialog } from "./WriteDialog";
import "../suggestions/suggestions.css";

graphql(`
  fragment Topic on KnowledgeTopic {
    id title gapCount lastSeenAt covered coveredAt
    coveredBy { name }
    gaps(first: 3) { nodes { question run { id } } }
    draftBlocked { message }
    draft { id status reason stale added }
  }
`);

type Props = { topic: TopicFragment; editable: boolean; children?: ReactNode };

/** A topic with its questions and its draft. `children` are further actions. */
export function TopicRow({ topic, editable, children }: Props) {
  const { title, gapCount, lastSeenAt, covered, coveredBy, coveredAt, gaps, draft } = topic;
  return (
    <article className="change stack tight" aria-label={title}>
      <div className="row">
        <h3 className="sentence">{title}</h3>
        <TopicStatus topic={topic} />
        <span className="muted small">
          {plural(gapCount, "question")}, last asked <Time at={lastSeenAt} />
        </span>
      </div>
      <ul className="bullets muted">
        {gaps.nodes.map(({ question, run }, index) => (
          <li key={index}>
            {run ? (
              <Link className="muted" to={to.run(run.id)}>
                {question}
              </Link>
            ) : (
              question
            )}
          </li>
        ))}
      </ul>
      {covered && coveredBy && (
        <p>
          Covered by {coveredBy.name}
          {coveredAt && `, added on ${day(coveredAt)}`}.
        </p>
      )}
      {!covered && draft?.reason && <p className="text-bad">{draft.reason}</p>}
      <div className="row">
        {editable && !covered && <Drafting topic={topic} />}
        {children}
      </div>
    </article>
  );
}

const isWriting = ({ draft }: TopicFragment) =>
  draft?.status === "QUEUED" || draft?.status === "RUNNING";

function TopicStatus({ topic }: { topic: TopicFragment }) {
  const { covered, draft } = topic;
  if (covered)
    return (
      <Badge tone="good" icon={BookCheck}>
        {draft?.added ? "Draft added" : "Covered"}
      </Badge>
    );
  if (!draft) return null;
  if (isWriting(topic)) return <Status value="RUNNING">Drafting…</Status>;
  if (draft.status !== "COMPLETED") return <Status value={draft.status} />;
  return draft.stale ? (
    <Status value="STALE">Draft outdated</Status>
  ) : (
    <Status value="WAITING">Draft ready</Status>
  );
}

function Drafting({ topic }: { topic: TopicFragment }) {
  const [open, setOpen] = useState<"write" | "review">();
  const { draft, draftBlocked } = topic;
  const close = () => setOpen(undefined);
  return (
    <>
      {draft?.status === "COMPLETED" && (
        <Button small onClick={() => setOpen("review")}>
          Review and add
        </Button>
      )}
      {!isWriting(topic) && (
        <Button small blocked={draftBlocked?.message} onClick={() => setOpen("write")}>
          {draft ? "Draft again" : "Draft a document"}
        </Button>
      )}
      {open === "write" && <WriteDialog topic={topic} onClose={close} />}
      {open === "review" && draft && (
        <DraftDialog id={draft.id} title={topic.title} onClose={close} />
      )}
    </>
  );
}
