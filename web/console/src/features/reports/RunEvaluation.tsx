import { Play } from "lucide-react";
import { useState } from "react";
import { Link } from "react-router";
import { graphql, unlessProgress, useAction, useLive } from "@/api";
import { to } from "@/lib/addresses";
import { count } from "@/lib/format";
import { Button, Dialog, Facts, Notice, PricedAction, Progress } from "@/ui";
import { nameOf, type Selector } from "./selector";

const Estimate = graphql(`
  query EvaluationPrice($type: EvalType!, $scope: String, $genre: String) {
    evaluationEstimate(type: $type, scope: $scope, genre: $genre) { likelyUsd atMostUsd priced cases datasets }
  }
`);

const Start = graphql(`
  mutation EvaluationStart($type: EvalType!, $scope: String, $genre: String, $confirmedUsd: Decimal!) {
    evaluationRun(type: $type, scope: $scope, genre: $genre, confirmedUsd: $confirmedUsd) {
      evaluation { id }
      userErrors { code field message }
    }
  }
`);

const State = graphql(`
  query EvaluationState($id: ID!) {
    node(id: $id) {
      __typename
      ... on Evaluation {
        status message
        totals { total passed }
        evalRuns { id status triesDone triesPlanned }
      }
    }
  }
`);

type Props = { selector: Selector; onStarted: (id: string) => void };

export function RunEvaluation(props: Props) {
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button variant="primary" icon={Play} onClick={() => setOpen(true)}>
        Run evaluation
      </Button>
      {open && <Confirmation {...props} onClose={() => setOpen(false)} />}
    </>
  );
}

function Confirmation({ selector, onStarted, onClose }: Props & { onClose: () => void }) {
  const { data, error } = useLive(Estimate, selector, {
    when: unlessProgress,
  });
  const start = useAction(Start, { inline: true });
  const estimate = data?.evaluationEstimate;
  const confirm = async (confirmedUsd: string) => {
    const started = (await start.run({ ...selector, confirmedUsd }))?.evaluation;
    if (!started) return;
    onStarted(started.id);
    onClose();
  };
  return (
    <Dialog
      title={`Evaluate ${selector.type === "ANSWER" ? "answers" : "retrieval"}`}
      description={nameOf(selector)}
      onClose={onClose}
    >
      {estimate && (
        <Facts items={{ Cases: count(estimate.cases), Datasets: estimate.datasets.join(", ") }} />
      )}
      {error && <Notice tone="warn">{error.message}</Notice>}
      <PricedAction icon={Play} estimate={estimate} action={start} onConfirm={confirm}>
        Start
      </PricedAction>
    </Dialog>
  );
}

/** Follows an evaluation to its message. */
export function Evaluating({ id }: { id: string }) {
  const node = useLive(State, { id }).data?.node;
  if (node?.__typename !== "Evaluation") return null;
  const { status, totals, evalRuns } = node;
  const working = status === "QUEUED" || status === "RUNNING";
  const sum = (key: "triesDone" | "triesPlanned") =>
    evalRuns.reduce((total, run) => total + run[key], 0);
  const unfinished = evalRuns.find((run) => run.status !== "COMPLETED");
  return (
    <div role="status">
      <Notice tone={working ? "info" : totals && totals.passed === totals.total ? "good" : "warn"}>
        <div className="stack tight">
          <p>
            {node.message} {unfinished && <Link to={to.evalRun(unfinished.id)}>Open its run</Link>}
          </p>
          {working && (
            <Progress label="Cases done" value={sum("triesDone")} max={sum("triesPlanned")} />
          )}
        </div>
      </Notice>
    </div>
  );
}
