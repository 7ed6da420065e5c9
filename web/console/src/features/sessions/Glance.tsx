import { Fragment } from "react";
import { graphql, useLive } from "@/api";
import { Mark } from "@/features/evals/Outcome";
import { to } from "@/lib/addresses";
import { plural, words } from "@/lib/format";
import { Card, Diff, LinkButton, Loaded } from "@/ui";
import type { Attempt } from "./session";
import { SIDES } from "./Testing";

graphql(`
  fragment GlancedCase on CaseResult {
    position case { input } tries { side number status run { output } }
  }
`);
const Examples = graphql(`
  query GlanceExamples($id: ID!, $first: Int) {
    node(id: $id) {
      __typename
      ... on EvalRun {
        broken: results(outcome: CONFIRMED_REGRESSION, first: $first) { nodes { ...GlancedCase } }
        fixed: results(outcome: CONFIRMED_FIX, first: $first) { nodes { ...GlancedCase } }
      }
    }
  }
`);

const [MOST_CHANGES, MOST_LINES, MOST_EXAMPLES] = [4, 4, 3];

/** An attempt at a glance: the first of its changes, beside the first answers that they changed. */
export function Glance({ attempt, test }: { attempt: Attempt; test: string }) {
  const live = useLive(
    Examples,
    { id: test, first: MOST_EXAMPLES },
    { when: ({ topic }) => topic === test },
  );
  const node = live.data?.node;
  const examples =
    node?.__typename === "EvalRun"
      ? [...node.broken.nodes, ...node.fixed.nodes].slice(0, MOST_EXAMPLES)
      : [];
  const { confirmedFixes, confirmedRegressions } = attempt.test?.comparison ?? {};
  const changes = attempt.changes.filter((each) => each.selected);
  const moved = confirmedFixes || confirmedRegressions;
  return (
    <div className={moved ? "halves" : undefined}>
      <Card
        flush
        title={`${plural(changes.length, "change")} tested`}
        actions={
          <LinkButton small to="?step=changes">
            See in full
          </LinkButton>
        }
      >
        <ul className="list">
          {changes.slice(0, MOST_CHANGES).map(({ suggestion: { id, kind, title, diff } }) => (
            <li key={id} className="stack tight">
              {kind !== "INSTRUCTIONS" && <p className="strong">{title}</p>}
              <Diff
                lines={diff
                  .filter(({ kind }) => kind === "ADDED" || kind === "REMOVED")
                  .slice(0, MOST_LINES)}
              />
            </li>
          ))}
        </ul>
      </Card>
      {!!moved && (
        <Card
          flush
          title="Before and after"
          actions={
            <LinkButton small to={to.evalRun(test)}>
              See all answers
            </LinkButton>
          }
        >
          <Loaded live={live} />
          <ul className="list">
            {examples.map((example) => (
              <li key={example.position} className="result-example">
                <p className="strong clamp">{example.case.input}</p>
                {example.tries
                  .filter((each) => each.number === 0)
                  .map(({ side, status, run }) => (
                    <Fragment key={side}>
                      <Mark
                        passed={status === "PASSED"}
                        label={`${SIDES[side]}: ${words(status)}`}
                      />
                      <p className={side ? "clamp" : "muted clamp"}>{run?.output}</p>
                    </Fragment>
                  ))}
              </li>
            ))}
          </ul>
        </Card>
      )}
    </div>
  );
}
