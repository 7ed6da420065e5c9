import { Link, useParams } from "react-router";
import { graphql, useLive } from "@/api";
import { SUITE_TONES } from "@/features/suites/SuitesTable";
import type { EvalRunPageFragment as Run } from "@/gql/graphql";
import { to } from "@/lib/addresses";
import { count, duration, money, plural } from "@/lib/format";
import { Card, Loaded, NotFound, Notice, Page, Progress, Stat, Stats, Status, Time } from "@/ui";
import { Breakdown } from "./Breakdown";
import { KINDS, titleOf } from "./EvalRunsTable";
import { Results } from "./Results";
import { RetrievalStats } from "./RetrievalStats";
import { Cancel, CatchUp } from "./Steering";
import { RateStat, Verdict } from "./Verdict";

graphql(`
  fragment EvalRunPage on EvalRun {
    id kind status reason caseCount triesDone triesPlanned datasetVersion
    createdAt costUsd resumable regrading
    agent { name permissions }
    dataset { name permissions }
    suiteRun { outcome reasons suite { id name } }
    suiteVerdict { text judgement { outcome } }
    stability { cases undecided answersChanged gradesChanged summary }
    comparison { ...Verdict ...TagResults }
    sides { ...SideFigures }
  }
`);

const Query = graphql(`
  query EvalRunById($id: ID!) { node(id: $id) { __typename ...EvalRunPage } }
`);

export default function EvalRun() {
  const { id = "" } = useParams();
  const live = useLive(Query, { id });
  return (
    <Loaded live={live}>
      {({ node }) =>
        node?.__typename === "EvalRun" ? <Shown run={node} /> : <NotFound what="eval run" />
      }
    </Loaded>
  );
}

function Shown({ run }: { run: Run }) {
  const working = run.status === "QUEUED" || run.status === "RUNNING";
  const mayRun = run.dataset.permissions.includes("RUN");
  return (
    <Page
      title={titleOf(run)}
      crumbs={[
        { to: "/evals", label: "Evals" },
        { to: to.dataset(run.dataset.name, "results"), label: run.dataset.name },
      ]}
      badges={<Status value={run.status} />}
      description={<About run={run} />}
      actions={mayRun && (working || run.status === "PAUSED") && <Cancel id={run.id} />}
    >
      {working && <Working run={run} />}
      {!working && run.reason && (
        <Notice tone={run.status === "FAILED" ? "bad" : "warn"}>{run.reason}</Notice>
      )}
      {run.resumable && mayRun && <CatchUp id={run.id} />}
      {run.suiteRun?.outcome && (
        <Notice
          tone={SUITE_TONES[run.suiteRun.outcome]}
          title={
            <>
              Suite <Link to={to.suite(run.suiteRun.suite.id)}>{run.suiteRun.suite.name}</Link>:{" "}
              {run.suiteRun.outcome.toLowerCase()}
            </>
          }
        >
          {run.suiteRun.reasons.join(" ")}
        </Notice>
      )}
      {run.suiteVerdict && (
        <Notice
          tone={SUITE_TONES[run.suiteVerdict.judgement.outcome]}
          title={run.suiteVerdict.text}
        >
          A check is no part of the suite’s history.
        </Notice>
      )}
      <Figures run={run} />

      <Isolation run={run} />
      {run.kind === "CHECK" && !!run.comparison?.confirmedRegressions && (
        <Notice tone="neutral">
          A check sends nothing to review by itself. Open a failed case to send it.
        </Notice>
      )}
      <Breakdown sides={run.sides} tags={run.comparison?.byTag ?? []} />
      <Results
        id={run.id}
        sides={run.sides}
        compared={run.sides.length === 2 && run.kind !== "STABILITY"}
        readable={!run.agent || run.agent.permissions.includes("RUNS_VIEW")}
        permissions={run.dataset.permissions}
      />
    </Page>
  );
}

function About({ run }: { run: Run }) {
  return (
    <>
      {KINDS[run.kind]}
      {run.agent && (
        <>
          {" "}
          on <Link to={to.agent(run.agent.name, "evals")}>{run.agent.name}</Link>
        </>
      )}
      {` · ${plural(run.caseCount, "case")} of dataset version ${run.datasetVersion} · ${money(run.costUsd)} · `}
      <Time at={run.createdAt} />
    </>
  );
}

function Working({ run }: { run: Run }) {
  const title =
    run.status === "QUEUED"
      ? "Waiting for a worker"
      : run.regrading
        ? "Grading again"
        : "Asking and grading";
  return (
    <Card
      title={title}
      actions={
        <span className="muted number">
          {count(run.triesDone)} of {plural(run.triesPlanned, "try", "tries")}
        </span>
      }
    >
      <Progress label="Tries done" value={run.triesDone} max={run.triesPlanned} />
      <p className="muted small">
        It goes on if you leave this page.
        {run.sides.length > 1 &&
          " Cases whose answers differ are asked again, so the total can grow."}
      </p>
    </Card>
  );
}

function Figures({ run }: { run: Run }) {
  const [first, second] = run.sides;
  if (run.stability) return <Stability stability={run.stability} />;
  if (run.comparison)
    return <Verdict comparison={run.comparison} baseline={first?.name} candidate={second?.name} />;
  if (second || !first?.rate) return null;
  return (
    <>
      <Stats>
        <RateStat label="Pass rate" rate={first.rate} />
        {first.retrieval ? (
          <RetrievalStats retrieval={first.retrieval} />
        ) : (
          <Stat
            label="Failed"
            value={count(first.rate.failed)}
            hint={`of ${plural(run.caseCount, "case")}`}
          />
        )}
        <Stat label="Time to answer" value={duration(first.medianLatencyMs)} hint="Median" />
        {run.agent && <Stat label="Cost" value={money(run.costUsd)} hint="Answers and grading" />}
      </Stats>
      {first.failedMustPass.length > 0 && (
        <Notice
          tone="bad"
          title={`${plural(first.failedMustPass.length, "must-pass case")} failed`}
        >
          <p className="clamp">{first.failedMustPass.join(", ")}</p>
        </Notice>
      )}
    </>
  );
}

function Stability({ stability }: { stability: NonNullable<Run["stability"]> }) {
  const decided = `of ${plural(stability.cases - stability.undecided, "case")}`;
  return (
    <>
      <Notice tone={stability.gradesChanged ? "warn" : "info"}>{stability.summary}</Notice>
      <Stats>
        <Stat label="Grades that changed" value={count(stability.gradesChanged)} hint={decided} />
        <Stat label="Answers that changed" value={count(stability.answersChanged)} hint={decided} />
        <Stat
          label="Undecided"
          value={count(stability.undecided)}
          hint="Without an answer or a grade"
        />
      </Stats>
    </>
  );
}

function Isolation({ run }: { run: Run }) {
  const sum = (key: "intendedCalls" | "unrecordedCalls") =>
    run.sides.reduce((total, side) => total + (side[key] ?? 0), 0);
  const [intended, unrecorded] = [sum("intendedCalls"), sum("unrecordedCalls")];
  if (!intended) return null;
  return (
    <Notice tone={unrecorded ? "warn" : "info"}>
      Evals run no tool that writes or reaches outside. This one held back{" "}
      {plural(intended, "call")}
      {unrecorded
        ? `, and had no recorded result for ${count(unrecorded)}.`
        : " and replayed the recorded results."}
    </Notice>
  );
}
