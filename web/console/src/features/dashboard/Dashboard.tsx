import { useState } from "react";
import { graphql, unlessProgress, useLive, useViewer } from "@/api";
import { EvalRunsTable } from "@/features/evals/EvalRunsTable";
import type { DashboardQuery } from "@/gql/graphql";
import { count, day, money, percent, plural } from "@/lib/format";
import { Card, LinkButton, Loaded, Page, Stat, Stats } from "@/ui";
import { Attention } from "./Attention";
import { FirstSteps } from "./FirstSteps";
import { PassRates } from "./PassRates";
import { Spending, totalOf } from "./Spending";
import { Waiting, waitingCount } from "./Waiting";

import "./dashboard.css";

const Overview = graphql(`
  query Dashboard($money: Boolean!, $approves: Boolean!, $waiting: Int!) {
    ...DashboardWaiting
    modelProfiles(first: 1) { totalCount }
    agents(first: 1000) { totalCount nodes { id name needsAttention } }
    evalRuns(first: 5) { nodes { ...EvalRunRow } }
    passRates { day rate { passed failed share } }
    budget @include(if: $money) { limitUsd spentUsd }
    spending @include(if: $money) { purpose usd }
  }
`);

const AT_A_TIME = 6;

export default function Dashboard() {
  const { can, organisation } = useViewer();
  const [waiting, setWaiting] = useState(AT_A_TIME);
  const variables = { waiting, money: can("BUDGETS_MANAGE"), approves: can("APPROVALS_DECIDE") };
  const live = useLive(Overview, variables, { when: unlessProgress });
  return (
    <Page title="Dashboard" description={organisation.name}>
      <Loaded live={live}>
        {(data) =>
          data.agents.totalCount ? (
            <Panels data={data} onMore={() => setWaiting(waiting + AT_A_TIME)} />
          ) : (
            <FirstSteps hasModel={data.modelProfiles.totalCount > 0} />
          )
        }
      </Loaded>
    </Page>
  );
}

function Panels({ data, onMore }: { data: DashboardQuery; onMore: () => void }) {
  const flagged = data.agents.nodes.filter((agent) => agent.needsAttention);
  const latest = data.passRates.at(-1);
  return (
    <>
      <Stats>
        <Stat label="Waiting for you" value={count(waitingCount(data))} hint="Decisions to make" />
        <Stat
          label="Need attention"
          value={count(flagged.length)}
          hint={`Of ${plural(data.agents.totalCount, "agent")}`}
        />
        <Stat
          label="Latest pass rate"
          value={percent(latest?.rate.share)}
          hint={
            latest
              ? `${count(latest.rate.passed)} of ${count(latest.rate.passed + latest.rate.failed)} on ${day(latest.day)}`
              : "No whole dataset run in 30 days"
          }
        />
        {data.spending && (
          <Stat
            label="Spent this month"
            value={money(totalOf(data.spending))}
            hint="On all model calls"
          />
        )}
      </Stats>
      <div className="dashboard">
        <div className="stack">
          <Waiting data={data} onMore={onMore} />
          <Attention agents={flagged} />
          {data.evalRuns.nodes.length > 0 && (
            <Card
              flush
              title="Latest evals"
              actions={
                <LinkButton small to="/evals">
                  See all
                </LinkButton>
              }
            >
              <EvalRunsTable brief showDataset runs={data.evalRuns.nodes} />
            </Card>
          )}
        </div>
        <div className="stack">
          <PassRates days={data.passRates} agents={data.agents.nodes} />
          {data.spending && (
            <Spending
              title="Spending"
              spending={data.spending}
              budget={data.budget}
              actions={
                <LinkButton small to="/settings/budgets">
                  Budgets
                </LinkButton>
              }
            />
          )}
        </div>
      </div>
    </>
  );
}
