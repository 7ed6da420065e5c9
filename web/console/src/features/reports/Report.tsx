import { X } from "lucide-react";
import type { ReactNode } from "react";
import { graphql, useLive } from "@/api";
import { RetrievalStats } from "@/features/evals/RetrievalStats";
import { RateStat } from "@/features/evals/Verdict";
import type { ReportFiguresFragment as Figures } from "@/gql/graphql";
import { count, dayAndTime, duration, money, percent, plural } from "@/lib/format";
import {
  Button,
  Card,
  Disclosure,
  Empty,
  Facts,
  Loaded,
  Notice,
  SplitBar,
  Stat,
  Stats,
  useParam,
} from "@/ui";
import { Changes, ReportCases } from "./ReportCases";
import { nameOf } from "./selector";

graphql(`
  fragment ReportFigures on Evaluation {
    id type scope genre caseKey createdAt hasReport
    totals {
      total passed failed errors review skipped costUsd
      wallDurationMs summedCaseDurationMs scheduledChildren maxRunningChildren
      rate { ...PassRate }
      retrieval { ...Retrieval }
    }
  }
`);

const Query = graphql(`
  query ReportById($id: ID!, $other: ID!, $comparing: Boolean!) {
    node(id: $id) {
      __typename
      ...ReportFigures
      ... on Evaluation {
        compareReport(id: $other) @include(if: $comparing) {
          other { ...ReportFigures }
          changes { ...ReportChange }
        }
      }
    }
  }
`);

/** A report, beside the address's `compare_report` if it has one. */
export function Report({ id }: { id: string }) {
  const [other, setOther] = useParam("compare_report");
  const comparing = !!other && other !== id;
  const live = useLive(
    Query,
    { id, other, comparing },
    { when: (change) => change.topic === id || change.topic === other },
  );
  const stop = (
    <Button small icon={X} onClick={() => setOther(null)}>
      Stop comparing
    </Button>
  );
  return (
    <Loaded live={live}>
      {({ node }) => {
        if (node?.__typename !== "Evaluation" || !node.hasReport || !node.totals)
          return (
            <Card>
              <Empty title="There is no such report">It may have been cleaned up.</Empty>
            </Card>
          );
        const comparison = node.compareReport;
        return (
          <>
            {comparing && live.error && (
              <Notice tone="warn" action={stop}>
                {live.error.message}
              </Notice>
            )}
            {comparison ? (
              <>
                <div className="halves">
                  <Summary report={node} title="This report" />
                  <Summary report={comparison.other} title="Compared report" action={stop} />
                </div>
                <Changes key={other} changes={comparison.changes} />
              </>
            ) : (
              <>
                <Headline totals={node.totals} />
                <Summary report={node} />
              </>
            )}
            <ReportCases id={id} totals={node.totals} />
          </>
        );
      }}
    </Loaded>
  );
}

function Headline({ totals }: { totals: NonNullable<Figures["totals"]> }) {
  return (
    <Stats>
      <RateStat label="Pass rate" rate={totals.rate} />
      {totals.retrieval ? (
        <RetrievalStats retrieval={totals.retrieval} />
      ) : (
        <>
          <Stat
            label="Failed"
            value={count(totals.failed)}
            hint={`of ${plural(totals.total, "case")}`}
          />
          <Stat label="Took" value={duration(totals.wallDurationMs)} />
          <Stat label="Cost" value={money(totals.costUsd)} />
        </>
      )}
    </Stats>
  );
}

/** With a `title` it is one of two, and shows its own pass rate. */
function Summary({
  report,
  title,
  action,
}: {
  report: Figures;
  title?: string;
  action?: ReactNode;
}) {
  const { totals } = report;
  if (!totals) return null;
  return (
    <Card
      title={title ?? nameOf(report)}
      description={[title && nameOf(report), report.caseKey, dayAndTime(report.createdAt)]
        .filter(Boolean)
        .join(" · ")}
      actions={action}
    >
      {title && (
        <p>
          <span className="stat-value">{percent(totals.rate.share)}</span>{" "}
          <span className="muted">
            {count(totals.passed)} of {count(totals.passed + totals.failed)} passed
          </span>
        </p>
      )}
      <SplitBar
        parts={[
          { label: "Passed", value: totals.passed - totals.review, colour: "good" },
          { label: "Passed, needs a look", value: totals.review, colour: "warn" },
          { label: "Failed", value: totals.failed, colour: "bad" },
          { label: "Errors", value: totals.errors, colour: "neutral" },
        ]}
      />
      <Disclosure summary="Details">
        <Facts
          items={{
            "Hit rate": totals.retrieval && percent(totals.retrieval.hitRate),
            Recall: totals.retrieval && percent(totals.retrieval.recall),
            "Time in all": duration(totals.wallDurationMs),
            "Cases' times added up": duration(totals.summedCaseDurationMs),
            Cost: money(totals.costUsd),
            Skipped: totals.skipped > 0 && count(totals.skipped),
            "Child processes":
              totals.scheduledChildren > 0 &&
              `${totals.scheduledChildren}, at most ${totals.maxRunningChildren} at once`,
          }}
        />
      </Disclosure>
    </Card>
  );
}
