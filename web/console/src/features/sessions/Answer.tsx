import { graphql } from "@/api";
import type { AnswerGradeFragment } from "@/gql/graphql";
import { Markdown, Status } from "@/ui";

graphql(`fragment AnswerGrade on Score { name passed reason }`);

export function Answer({ text, grades }: { text?: string | null; grades: AnswerGradeFragment[] }) {
  return (
    <>
      <div className="answer">
        {text ? <Markdown text={text} /> : <span className="muted">No answer</span>}
      </div>
      {grades.map(({ name, passed, reason }, index) => (
        <p key={index} className="small">
          <Status value={passed ? "PASSED" : "FAILED"} /> {name}{" "}
          {reason && <span className="muted">· {reason}</span>}
        </p>
      ))}
    </>
  );
}
