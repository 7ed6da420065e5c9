import { graphql } from "@/api";
import type { RetrievalFragment } from "@/gql/graphql";
import { percent, plural } from "@/lib/format";
import { Stat } from "@/ui";

graphql(`
  fragment Retrieval on RetrievalSummary { cases hitRate recall meanReciprocalRank }
`);

export function RetrievalStats({ retrieval }: { retrieval: RetrievalFragment }) {
  return (
    <>
      <Stat
        label="Hit rate"
        value={percent(retrieval.hitRate)}
        hint={`of ${plural(retrieval.cases, "case")}`}
      />
      <Stat label="Recall" value={percent(retrieval.recall)} hint="Expected documents found" />
      <Stat
        label="Reciprocal rank"
        value={retrieval.meanReciprocalRank.toFixed(2)}
        hint="Mean; 1 is always first"
      />
    </>
  );
}
