import { useState } from "react";
import { Link, Navigate, useNavigate } from "react-router";
import { graphql, useAction, useLive } from "@/api";
import type { AgentFragment } from "@/gql/graphql";
import { to } from "@/lib/addresses";
import { count, money, plural, points } from "@/lib/format";
import { AmountInput, Dialog, Disclosure, Notice, PricedAction, Stat, Stats } from "@/ui";
import { useAgent } from "../agents/agent";
import Evals from "../agents/Evals";
import { Outlook } from "../suggestions/Outlook";
import { useTarget } from "../suggestions/Target";
import { useSettled } from "../suggestions/useSettled";
import { FirstQuestions } from "./FirstQuestions";
import "./sessions.css";

const Preview = graphql(`
  query SessionPreview($name: String!, $dataset: ID, $suite: ID, $budgetUsd: Decimal) {
    agent(name: $name) {
      sessionPreview(dataset: $dataset, suite: $suite) {
        missingQuestions conversations conversationsAvailable trainingQuestions smallestGain
        estimate(budgetUsd: $budgetUsd) { likelyUsd atMostUsd heldOut budgetNote }
      }
    }
  }
`);

const Start = graphql(`
  mutation SessionStart($agent: ID!, $dataset: ID, $suite: ID, $budgetUsd: Decimal!, $confirmedUsd: Decimal!) {
    sessionStart(agent: $agent, dataset: $dataset, suite: $suite, budgetUsd: $budgetUsd, confirmedUsd: $confirmedUsd) {
      userErrors { code field message }
    }
  }
`);

const DEFAULT_LIMIT_USD = "5";

/** Leads to the open session as soon as there is one, whoever started it. */
export default function StartDialog() {
  const agent = useAgent();
  const navigate = useNavigate();

  if (agent.openSession)
    return <Navigate replace to={to.session(agent.name, agent.openSession.id)} />;
  return (
    <>
      <Evals />
      <Dialog
        title={`Improve ${agent.name}`}
        description="Redraft reads what went wrong, writes changes and tests them. It waits for you between steps."
        onClose={() => navigate(to.agent(agent.name, "evals"), { replace: true })}
      >
        <FirstQuestions agent={agent}>
          <Setup agent={agent} />
        </FirstQuestions>
      </Dialog>
    </>
  );
}

function Setup({ agent }: { agent: AgentFragment }) {
  const { field, ...target } = useTarget(agent);
  const [limit, setLimit] = useState(DEFAULT_LIMIT_USD);
  const settled = useSettled(limit);
  const live = useLive(Preview, {
    name: agent.name,
    ...target,
    budgetUsd: settled || null,
  });
  const start = useAction(Start, { inline: true });
  const preview = live.data?.agent?.sessionPreview;
  const dataset = agent.datasets.nodes.find((each) => each.id === target.dataset);
  return (
    <>
      {field}
      <Outlook live={live}>
        {preview && (
          <div className="session-numbers">
            <Stats>
              <Stat label="Rated or failed runs" value={count(preview.conversationsAvailable)} />
              <Stat label="Questions to ask first" value={count(preview.trainingQuestions)} />
              <Stat label="Held out for the test" value={count(preview.estimate.heldOut ?? 0)} />
            </Stats>
          </div>
        )}
      </Outlook>
      {!!preview?.missingQuestions && (
        <Notice tone="warn">
          A test needs {plural(preview.missingQuestions, "more held-out question")}.{" "}
          {dataset && <Link to={to.dataset(dataset.name)}>Add questions</Link>}
        </Notice>
      )}
      <p className="muted">
        Starting pays for the analysis alone. Each later step shows its price first, within a limit
        of {money(limit || 0)}.
      </p>
      <Disclosure summary="Show details">
        <div className="limit">
          <AmountInput
            label="Limit for the session (USD)"
            value={limit}
            onChange={(event) => setLimit(event.target.value)}
          />
        </div>
        {preview && (
          <p className="muted">
            It reads {plural(preview.conversations, "conversation")}.{" "}
            {preview.smallestGain != null &&
              `The smallest gain that its test can prove is ${points(preview.smallestGain)}.`}
          </p>
        )}
        {dataset && (
          <Link to={to.dataset(dataset.name, "settings")}>The improver’s and judge’s settings</Link>
        )}
      </Disclosure>
      <PricedAction
        estimate={preview?.estimate}
        action={start}
        disabled={live.loading || !limit || limit !== settled || !!preview?.missingQuestions}
        onConfirm={(confirmedUsd) =>
          start.run({ agent: agent.id, ...target, budgetUsd: limit, confirmedUsd })
        }
      >
        Start improving
      </PricedAction>
    </>
  );
}
