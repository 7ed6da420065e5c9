import { graphql, useLive } from "@/api";
import type { CaseOutcome } from "@/gql/graphql";
import { count } from "@/lib/format";
import { Card, Loaded, Pager, Status, usePaging } from "@/ui";
import { Expandable } from "../suggestions/Expandable";
import { Answer } from "./Answer";
import { SIDES } from "./Testing";

const Changed = graphql(`
  query ChangedAnswers($id: ID!, $outcome: CaseOutcome!, $first: Int, $after: String) {
    node(id: $id) {
      __typename
      ... on EvalRun {
        results(outcome: $outcome, first: $first, after: $after) {
          totalCount
          pageInfo { hasNextPage endCursor }
          nodes { position case { input } tries { side number run { output } scores { ...AnswerGrade } } }
        }
      }
    }
  }
`);

const OUTCOMES: [CaseOutcome, string][] = [
  ["CONFIRMED_REGRESSION", "Broken"],
  ["CONFIRMED_FIX", "Fixed"],
  ["UNCONFIRMED_REGRESSION", "Possibly broken, not confirmed"],
  ["UNCONFIRMED_FIX", "Possibly fixed, not confirmed"],
];

export function ChangedAnswers({ evalRun }: { evalRun: string }) {
  return OUTCOMES.map(([outcome, label]) => (
    <Group key={outcome} id={evalRun} outcome={outcome} label={label} />
  ));
}

function Group({ id, outcome, label }: { id: string; outcome: CaseOutcome; label: string }) {
  const paging = usePaging(null, 5);
  const live = useLive(
    Changed,
    { id, outcome, ...paging.variables },
    { when: (change) => change.topic === id },
  );
  if (!live.data && !live.error) return null;
  return (
    <Loaded live={live}>
      {({ node }) =>
        node?.__typename === "EvalRun" &&
        node.results.totalCount > 0 && (
          <div className="stack tight">
            <Status value={outcome}>
              {label}: {count(node.results.totalCount)}
            </Status>
            <Card flush>
              {node.results.nodes.map((result) => (
                <Expandable
                  key={result.position}
                  summary={<span className="clamp">{result.case.input}</span>}
                >
                  <div className="halves">
                    {result.tries
                      .filter((each) => each.number === 0)
                      .map(({ side, run, scores }) => (
                        <div key={side} className="stack tight">
                          <p className="muted small">{SIDES[side]}</p>
                          <Answer text={run?.output} grades={scores} />
                        </div>
                      ))}
                  </div>
                </Expandable>
              ))}
              <Pager paging={paging} of={node.results} />
            </Card>
          </div>
        )
      }
    </Loaded>
  );
}
