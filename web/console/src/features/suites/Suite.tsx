import { History } from "lucide-react";
import { Link, useParams } from "react-router";
import { graphql, useLive } from "@/api";
import type { SuiteHistoryFragment, SuitePageFragment } from "@/gql/graphql";
import { to } from "@/lib/addresses";
import { count, dayAndTime, money, percent, words } from "@/lib/format";
import {
  Card,
  Empty,
  Facts,
  Loaded,
  NotFound,
  Notice,
  Page,
  Pager,
  Progress,
  RateBar,
  Stat,
  Stats,
  Table,
  Time,
  usePaging,
} from "@/ui";
import { Repin, SuiteActions } from "./SuiteActions";
import { SuiteBadge, Triggers } from "./SuitesTable";

graphql(`
  fragment SuitePage on Suite {
    id name pinnedVersion dueAt
    setUpBy { name }
    agent { name permissions }
    dataset { name version permissions }
    environment { name }
    settings { ...SuiteSettingsFields }
    lastRun { ...SuiteHistory }
  }
`);

graphql(`
  fragment SuiteHistory on SuiteRun {
    id trigger version baselineVersion outcome reasons createdAt
    evalRun {
      id status costUsd triesDone triesPlanned
      comparison { confirmedRegressions }
      sides { rate { passed failed share } }
    }
  }
`);

const Query = graphql(`
  query SuiteById($id: ID!, $first: Int, $after: String) {
    node(id: $id) {
      __typename
      ...SuitePage
      ... on Suite {
        runs(first: $first, after: $after) {
          totalCount pageInfo { hasNextPage endCursor }
          nodes { ...SuiteHistory }
        }
      }
    }
  }
`);

export default function Suite() {
  const { id = "" } = useParams();
  const paging = usePaging();
  const live = useLive(Query, { id, ...paging.variables });
  return (
    <Loaded live={live}>
      {({ node: suite }) =>
        suite?.__typename !== "Suite" ? (
          <NotFound what="suite" />
        ) : (
          <Page
            title={suite.name}
            crumbs={[{ to: "/suites", label: "Suites" }]}
            badges={<SuiteBadge run={suite.lastRun} />}
            actions={<SuiteActions suite={suite} />}
            description={
              <>
                Asks <Link to={to.agent(suite.agent.name)}>{suite.agent.name}</Link> in{" "}
                {suite.environment.name} the cases of{" "}
                <Link to={to.dataset(suite.dataset.name)}>{suite.dataset.name}</Link>
              </>
            }
          >
            {suite.pinnedVersion != null && suite.pinnedVersion < suite.dataset.version && (
              <Notice
                title="The dataset has changed"
                action={suite.agent.permissions.includes("EDIT") && <Repin id={suite.id} />}
              >
                This guard asks version {suite.pinnedVersion}, and the latest is{" "}
                {suite.dataset.version}.
              </Notice>
            )}
            <Standing suite={suite} />
            <Card title="History" flush>
              <HistoryTable runs={suite.runs.nodes} />
              <Pager paging={paging} of={suite.runs} />
            </Card>
          </Page>
        )
      }
    </Loaded>
  );
}

const rateOf = (run: SuiteHistoryFragment | null | undefined) => run?.evalRun?.sides.at(-1)?.rate;

function Standing({ suite }: { suite: SuitePageFragment }) {
  const { settings, lastRun } = suite;
  const regressions = lastRun?.evalRun?.comparison?.confirmedRegressions;
  return (
    <div className="halves">
      <Stats>
        <Stat
          label="Last pass rate"
          value={percent(rateOf(lastRun)?.share)}
          hint={
            settings.minPassRate
              ? `Needs at least ${percent(settings.minPassRate)}`
              : "No minimum is set"
          }
        />
        <Stat
          label="Last regressions"
          value={regressions === undefined ? "–" : count(regressions)}
          hint={`${count(settings.allowedRegressions)} allowed`}
        />
      </Stats>
      <Card>
        <Triggers settings={settings} />
        <Facts
          items={{
            "With the rights of": suite.setUpBy.name,
            Schedule: settings.schedule && (
              <>
                <code>{settings.schedule}</code> {settings.timeZone}
              </>
            ),
            Next: suite.dueAt && dayAndTime(suite.dueAt),
          }}
        />
      </Card>
    </div>
  );
}

function HistoryTable({ runs }: { runs: readonly SuiteHistoryFragment[] }) {
  const title = (run: SuiteHistoryFragment) =>
    `Version ${run.version}${run.baselineVersion ? ` against ${run.baselineVersion}` : ""}`;
  const standing = (run: SuiteHistoryFragment) => {
    const rate = rateOf(run);
    if (run.evalRun?.status === "RUNNING")
      return (
        <Progress
          label="Tries done"
          colour="neutral"
          value={run.evalRun.triesDone}
          max={run.evalRun.triesPlanned}
        />
      );
    return rate ? <RateBar rate={rate} /> : "–";
  };
  return (
    <Table
      label="History"
      rows={runs}
      empty={<Empty icon={History} title="This suite has not run yet" />}
      columns={[
        {
          header: "Run",
          cell: (run) => (
            <>
              {run.evalRun ? (
                <Link className="row-link" to={to.evalRun(run.evalRun.id)}>
                  {title(run)}
                </Link>
              ) : (
                title(run)
              )}
              <p className="muted small">{run.reasons.join(" ")}</p>
            </>
          ),
        },
        { header: "Result", cell: (run) => <SuiteBadge run={run} /> },
        { header: "Pass rate", wide: true, cell: standing },
        { header: "Trigger", end: true, wide: true, cell: (run) => words(run.trigger) },
        { header: "Cost", end: true, wide: true, cell: (run) => money(run.evalRun?.costUsd) },
        { header: "When", end: true, wide: true, cell: (run) => <Time at={run.createdAt} /> },
      ]}
    />
  );
}
