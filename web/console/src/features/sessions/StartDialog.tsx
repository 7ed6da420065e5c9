import { useState } from "react";
import { Link, Navigate, useNavigate } from "react-router";
import { graphql, useAction, useLive } from "@/api";
import type { AgentFragment } from "@/gql/graphql";
import { to } from "@/lib/addresses";
import { count, money, plural, points } from "@/lib/format";
import { Dialog, Disclosure, Facts, Input, Notice, PricedAction } from "@/ui";
import { useAgent } from "../agents/agent";
import Evals from "../agents/Evals";
import { Outlook } from "../suggestions/Outlook";
import { useTarget } from "../suggestions/Target";
import { useWriting, WriteQuestions } from "./WriteQuestions";
import "./sessions.css";

const Preview = graphql(`
  query SessionPreview($name: String!, $dataset: ID, $suite: ID) {
    agent(name: $name) {
      sessionPreview(dataset: $dataset, suite: $suite) {
        missingQuestions conversations conversationsAvailable trainingQuestions smallestGain
        estimate { likelyUsd atMostUsd heldOut }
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
  const writing = useWriting(agent);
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
        {writing || !agent.datasets.nodes.length ? (
          <WriteQuestions agent={agent} writing={writing} />
        ) : (
          <Setup agent={agent} />
        )}
      </Dialog>
    </>
  );
}

function Setup({ agent }: { agent: AgentFragment }) {
  const { field, ...target } = useTarget(agent);
  const [limit, setLimit] = useState(DEFAULT_LIMIT_USD);
  const live = useLive(Preview, { name: agent.name, ...target });
  const start = useAction(Start, { inline: true });
  const preview = live.loading ? null : live.data?.agent?.sessionPreview;
  const dataset = agent.datasets.nodes.find((each) => each.id === target.dataset);
  return (
    <>
      {field}
      <Outlook live={live}>
        {preview && (
          <Facts
            items={{
              "Rated or failed runs": count(preview.conversationsAvailable),
              "Questions asked first": count(preview.trainingQuestions),
              "Held out for the test": count(preview.estimate.heldOut ?? 0),
            }}
          />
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
          <Input
            label="Limit for the session (USD)"
            type="number"
            min={0}
            step="any"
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
        disabled={!limit || !!preview?.missingQuestions}
        onConfirm={(confirmedUsd) =>
          start.run({ agent: agent.id, ...target, budgetUsd: limit, confirmedUsd })
        }
      >
        Start improving
      </PricedAction>
    </>
  );
}
