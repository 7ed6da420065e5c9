import { Link } from "react-router";
import { graphql, useAction, useLive } from "@/api";
import type { AgentFragment, SuggestionCheckFragment } from "@/gql/graphql";
import { to } from "@/lib/addresses";
import { plural } from "@/lib/format";
import { Card, Dialog, PricedAction, Progress, Status, Time } from "@/ui";
import { titleOf } from "../evals/EvalRunsTable";
import { EvalScope, Outlook } from "./Outlook";
import { useTarget } from "./Target";

graphql(`
  fragment SuggestionCheck on SuggestionCheck {
    summary
    suggestions { id title expectedEffect }
    evalRun { id status reason createdAt triesDone triesPlanned sides { name } comparison { verdict } }
  }
`);

const Estimate = graphql(`
  query CheckEstimate($name: String!, $dataset: ID, $suite: ID) {
    agent(name: $name) { checkEstimate(dataset: $dataset, suite: $suite) { ...EvalScope } }
  }
`);

const Check = graphql(`
  mutation SuggestionsCheck($agent: ID!, $dataset: ID, $suite: ID, $confirmedUsd: Decimal!) {
    suggestionsCheck(agent: $agent, dataset: $dataset, suite: $suite, confirmedUsd: $confirmedUsd) {
      userErrors { code field message }
    }
  }
`);

export function CheckDialog({ agent, onClose }: { agent: AgentFragment; onClose: () => void }) {
  const { field, ...target } = useTarget(agent);
  const live = useLive(Estimate, { name: agent.name, ...target });
  const check = useAction(Check, { inline: true, done: "The check has started" });
  const estimate = live.loading ? null : live.data?.agent?.checkEstimate;
  return (
    <Dialog
      title="Check with evals"
      description="Asks the held-out questions with and without all waiting suggestions. Nothing is accepted."
      onClose={onClose}
    >
      {field}
      <Outlook live={live}>{estimate && <EvalScope estimate={estimate} />}</Outlook>
      <PricedAction
        estimate={estimate}
        action={check}
        onConfirm={async (confirmedUsd) =>
          (await check.run({ agent: agent.id, ...target, confirmedUsd })) && onClose()
        }
      >
        Start the check
      </PricedAction>
    </Dialog>
  );
}

export function Checks({ checks }: { checks: SuggestionCheckFragment[] }) {
  if (!checks.length) return null;
  return (
    <Card flush title="Checks" description="What was expected, beside what was measured.">
      {checks.map(({ evalRun: run, summary, suggestions }) => (
        <div key={run.id} className="change stack tight">
          <div className="row">
            <Link to={to.evalRun(run.id)} className="grow">
              {titleOf(run)}
            </Link>
            <span className="muted small">
              <Time at={run.createdAt} />
            </span>
            <Status value={run.comparison?.verdict ?? run.status} />
          </div>
          <div className="halves">
            <div>
              <p className="muted small">Expected of {plural(suggestions.length, "suggestion")}</p>
              <ul className="bullets">
                {suggestions.map((each) => (
                  <li key={each.id}>{each.expectedEffect || each.title}</li>
                ))}
              </ul>
            </div>
            <div>
              <p className="muted small">Measured</p>
              {summary ?? run.reason ?? (
                <Progress label="Answers" value={run.triesDone} max={run.triesPlanned} />
              )}
            </div>
          </div>
        </div>
      ))}
    </Card>
  );
}
