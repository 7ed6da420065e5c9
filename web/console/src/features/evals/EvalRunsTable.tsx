import type { ReactNode } from "react";
import { Link } from "react-router";
import { graphql } from "@/api";
import { SuiteBadge } from "@/features/suites/SuitesTable";
import type { EvalKind, EvalRunRowFragment as Row } from "@/gql/graphql";
import { to } from "@/lib/addresses";
import { money, percent, plural } from "@/lib/format";
import { Progress, RateBar, Status, Table, Time } from "@/ui";

graphql(`
  fragment EvalRunRow on EvalRun {
    id kind status caseCount triesDone triesPlanned createdAt costUsd
    dataset { name }
    comparison { verdict }
    suiteRun { outcome }
    sides { name rate { passed failed share } }
  }
`);

export const KINDS: Record<EvalKind, string> = {
  ORDINARY: "Eval",
  TRAINING: "Training questions",
  CHECK: "Check of changes",
  SUITE: "Suite run",
  STABILITY: "Stability run",
};

export function titleOf({ sides }: { sides: readonly { name: string }[] }) {
  const names = sides.map((side) => side.name);
  const title = names.length > 2 ? `${names.length} models` : names.join(" vs ");
  return title.replace(/^draft\b/, "Draft").replace(/^v(\d+)$/, "Version $1");
}

/** The side under test, if the run asked the whole dataset and has a pass rate. */
export function measuredSide<Side extends { rate?: { share?: number | null } | null }>(run: {
  kind: EvalKind;
  sides: readonly Side[];
}) {
  const side = run.sides.at(-1);
  const whole = (run.kind === "ORDINARY" || run.kind === "SUITE") && run.sides.length <= 2;
  return whole && side?.rate?.share != null ? side : undefined;
}

type Props = {
  runs: readonly Row[];
  empty?: ReactNode;
  showDataset?: boolean /** Without cost and time. */;
  brief?: boolean;
};

export function EvalRunsTable({ runs, empty, showDataset, brief }: Props) {
  const about = (run: Row) =>
    [showDataset && run.dataset.name, KINDS[run.kind], !brief && plural(run.caseCount, "case")]
      .filter(Boolean)
      .join(" · ");
  return (
    <Table
      label="Eval runs"
      rows={runs}
      empty={empty}
      columns={[
        {
          header: "Run",
          cell: (run) => (
            <>
              <Link className="row-link" to={to.evalRun(run.id)}>
                {titleOf(run)}
              </Link>
              <p className="muted small">{about(run)}</p>
            </>
          ),
        },
        {
          header: "Result",
          cell: (run) =>
            run.suiteRun?.outcome ? (
              <SuiteBadge run={run.suiteRun} />
            ) : run.comparison ? (
              <Status value={run.comparison.verdict} />
            ) : run.status === "COMPLETED" ? (
              <>
                <span className="muted only-wide">Completed</span>
                <span className="strong number only-narrow">
                  {percent(rateOf(run)?.share)} passed
                </span>
              </>
            ) : (
              <Status value={run.status} />
            ),
        },
        { header: "Pass rate", wide: true, cell: (run) => <Standing run={run} /> },
        !brief && { header: "Cost", end: true, wide: true, cell: (run) => money(run.costUsd) },
        !brief && {
          header: "Started",
          end: true,
          wide: true,
          cell: (run) => <Time at={run.createdAt} />,
        },
      ]}
    />
  );
}

const rateOf = (run: Row) => run.sides.at(run.sides.length > 2 ? 0 : -1)?.rate;

function Standing({ run }: { run: Row }) {
  const rate = rateOf(run);
  if (run.status === "RUNNING")
    return (
      <Progress label="Tries done" value={run.triesDone} max={run.triesPlanned} colour="neutral" />
    );
  return rate ? <RateBar rate={rate} /> : "–";
}
