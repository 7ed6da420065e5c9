import { graphql } from "@/api";
import type { ExpectationsFragment as Expected } from "@/gql/graphql";
import { type Check, describe } from "./checks";

graphql(`
  fragment Expectations on CaseFields {
    referenceAnswer counterExample expectedDocuments expectedToolCalls checks
  }
`);

/** What a case is graded by, each with a title. */
export function demandsOf(expected: Expected) {
  const demands = (expected.checks as Check[]).map(describe);
  const tools = expected.expectedToolCalls as { calls?: { name: string }[] } | null;
  if (expected.referenceAnswer) demands.push(["Reference answer", expected.referenceAnswer]);
  if (expected.counterExample) demands.push(["Counter-example", expected.counterExample]);
  if (expected.expectedDocuments.length)
    demands.push(["Documents", expected.expectedDocuments.join(", ")]);
  if (tools)
    demands.push(["Tool calls", tools.calls?.map((call) => call.name).join(", ") || "None"]);
  return demands;
}

export function Expectations({ of }: { of: Expected }) {
  const demands = demandsOf(of);
  if (!demands.length)
    return <p className="muted">Only the dataset's own checks, if it has any.</p>;
  return (
    <dl className="stack tight">
      {demands.map(([title, text], index) => (
        <div key={index}>
          <dt className="muted small">{title}</dt>
          <dd className="prewrap">{text}</dd>
        </div>
      ))}
    </dl>
  );
}
