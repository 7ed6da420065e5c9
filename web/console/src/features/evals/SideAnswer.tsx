import { useState } from "react";
import { graphql } from "@/api";
import { ToolCalls } from "@/features/activity/Transcript";
import type { TryDetailFragment as Try } from "@/gql/graphql";
import { duration, money, words } from "@/lib/format";
import { Badge, Markdown, Notice, Segmented } from "@/ui";
import { Grading } from "./Grading";
import { Mark, TryBadge } from "./Outcome";

graphql(`
  fragment TryDetail on Try {
    side number status gradedStatus overturned needsReview error latencyMs costUsd reused documents
    scores { name passed reason value optional judged unsure quotes }
    humanGrade { status note gradedBy { name } }
    run { output toolCalls { ...ToolCallDetail } }
  }
`);

type Props = {
  name: string;
  tries: readonly Try[];
  place: { evalRun: string; position: number };
  mayGrade: boolean;
};

export function SideAnswer({ name, tries, place, mayGrade }: Props) {
  const [number, setNumber] = useState("0");
  const shown = tries.find((each) => String(each.number) === number) ?? tries[0];
  return (
    <section className="evals-side stack" aria-label={name}>
      <div className="row between">
        <h3>{name}</h3>
        {shown && <TryBadge {...shown} />}
      </div>
      {tries.length > 1 && (
        <Segmented
          label={`Tries of ${name}`}
          value={number}
          onChange={setNumber}
          options={tries.map((each) => ({
            value: String(each.number),
            label: `${each.number + 1}. ${words(each.status)}`,
          }))}
        />
      )}
      {shown ? (
        <>
          <Answer shown={shown} />
          <Grading
            key={shown.number}
            graded={shown}
            mayGrade={mayGrade}
            of={{ ...place, side: shown.side, number: shown.number }}
          />
        </>
      ) : (
        <p className="muted">Not answered yet.</p>
      )}
    </section>
  );
}

function Answer({ shown }: { shown: Try }) {
  const { run, documents, scores } = shown;
  return (
    <>
      {run && <ToolCalls calls={run.toolCalls} />}
      {run?.output && <Markdown text={run.output} />}
      {shown.error && <Notice tone="warn">{shown.error}</Notice>}
      {documents.length > 0 && (
        <p className="muted small">Found, by rank: {documents.join(", ")}</p>
      )}
      <p className="muted small">
        {duration(shown.latencyMs)} · {money(shown.costUsd)}
        {shown.reused && " · from an earlier run"}
      </p>
      {scores.length > 0 && (
        <>
          <hr />
          <ul className="stack tight">
            {scores.map((score, index) => (
              <Score key={index} score={score} />
            ))}
          </ul>
        </>
      )}
    </>
  );
}

function Score({ score }: { score: Try["scores"][number] }) {
  return (
    <li className="evals-score">
      <Mark passed={score.passed} label={score.passed ? "Met" : "Not met"} />
      <div>
        <p className="row">
          <span className="strong">{score.name}</span>
          {score.value != null && (
            <span className="muted number">{Number(score.value.toFixed(2))}</span>
          )}
          {score.judged && (
            <Badge tone={score.unsure ? "warn" : "neutral"}>
              {score.unsure ? "Judge was unsure" : "Judge"}
            </Badge>
          )}
          {score.optional && <Badge>Optional</Badge>}
        </p>
        <p className="muted prewrap">{score.reason}</p>
        {score.quotes.map((quote, index) => (
          <blockquote key={index} className="quote small prewrap">
            {quote}
          </blockquote>
        ))}
      </div>
    </li>
  );
}
