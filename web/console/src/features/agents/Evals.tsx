import { FlaskConical, GitCompareArrows, ScanSearch } from "lucide-react";
import { type ReactNode, useState } from "react";
import { graphql, useLive } from "@/api";
import type { AgentEvalsQuery, DraftTestedFragment } from "@/gql/graphql";
import { to } from "@/lib/addresses";
import { percent, plural, words } from "@/lib/format";
import {
  Button,
  Card,
  Empty,
  LineChart,
  LinkButton,
  Loaded,
  Notice,
  Pager,
  ratePoints,
  usePaging,
  useParam,
} from "@/ui";
import { EvalRunsTable } from "../evals/EvalRunsTable";
import { standing } from "../sessions/session";
import { CheckDialog, Checks } from "../suggestions/Checks";
import { Panel } from "../suggestions/Panel";
import { Requests } from "../suggestions/Requests";
import { ReviewDialog } from "../suggestions/ReviewDialog";
import { changedParts, countOf, lacks, useAgent } from "./agent";
import { CompareDialog } from "./CompareDialog";
import { DraftTest } from "./PublishDialog";

const Measured = graphql(`
  query AgentEvals($name: String!) {
    agent(name: $name) {
      draftTest { ...DraftTested }
      passRates { day rate { passed failed share } }
    
      checks(first: 5) { nodes { ...SuggestionCheck } }
      requests(first: 5, current: true) { nodes { ...RequestLine } }
    }
  }
`);

const Runs = graphql(`
  query AgentEvalRuns($name: String!, $first: Int, $after: String) {
    agent(name: $name) {
      evalRuns(first: $first, after: $after) {
        totalCount
        pageInfo { hasNextPage endCursor }
        nodes { ...EvalRunRow }
      }
    }
  }
`);

export default function Evals() {
  const agent = useAgent();
  const { name, openSession, latestVersion } = agent;
  const live = useLive(Measured, { name });
  const [dialog, open] = useState<"compare" | "review" | "check">();
  const [, showRequest] = useParam("request");
  const close = () => open(undefined);
  const counts = { name, waiting: countOf(agent, "waiting"), decided: countOf(agent, "decided") };
  const changed = latestVersion && changedParts(agent).length > 0;
  const noDataset = agent.datasets.nodes.length
    ? null
    : "This agent has no dataset yet. Improve can write one.";
  const unchanged = changed ? null : "The draft has no changes to set against a version.";
  return (
    <Loaded live={live}>
      {({ agent: found }) =>
        found && (
          <>
            {openSession && (
              <Notice
                title="An improvement session is open"
                action={
                  <LinkButton small to={to.session(name, openSession.id)}>
                    Open it
                  </LinkButton>
                }
              >
                {standing(openSession) ?? "It has stopped, and waits for your decision"}.
              </Notice>
            )}
            <div className={found.passRates.length ? "halves" : undefined}>
              <PassRates days={found.passRates} />
              <Draft test={found.draftTest} beside={found.passRates.length > 0}>
                <Button
                  icon={GitCompareArrows}
                  blocked={lacks(agent, "RUN") ?? noDataset}
                  onClick={() => open("compare")}
                >
                  {changed ? `Compare with v${latestVersion.number}` : "Run an eval"}
                </Button>
                <Button
                  icon={ScanSearch}
                  blocked={lacks(agent, "EDIT", "RUNS_VIEW", "ASSISTANT_USE") ?? unchanged}
                  onClick={() => open("review")}
                >
                  Review my changes
                </Button>
              </Draft>
            </div>
            {counts.waiting + counts.decided > 0 && (
              <Panel
                agent={counts}
                refused={found.requests.nodes.flatMap((each) => each.refused)}
                actions={
                  counts.waiting > 0 && (
                    <Button
                      icon={FlaskConical}
                      blocked={lacks(agent, "EDIT", "RUN") ?? noDataset}
                      onClick={() => open("check")}
                    >
                      Check with evals
                    </Button>
                  )
                }
              />
            )}
            <Checks checks={found.checks.nodes} />
            <Requests requests={found.requests.nodes} announce={!openSession} />
            <EvalRuns name={name} />
            {dialog === "compare" && (
              <CompareDialog agent={agent} compare={!!changed} onClose={close} />
            )}
            {dialog === "check" && <CheckDialog agent={agent} onClose={close} />}
            {dialog === "review" && (
              <ReviewDialog
                agent={agent}
                onClose={close}
                onStarted={(id) => {
                  close();
                  showRequest(id);
                }}
              />
            )}
          </>
        )
      }
    </Loaded>
  );
}

type DraftProps = { test: DraftTestedFragment; beside: boolean; children: ReactNode };

/** `children` are its buttons. They go to its foot when it stands `beside` the chart. */
function Draft({ test, beside, children }: DraftProps) {
  const agent = useAgent();
  const version = agent.latestVersion?.number;
  const parts = changedParts(agent).map(words).join(", ").toLowerCase();
  const state = parts
    ? `It differs from v${version} in: ${parts}.`
    : `It is the same as v${version}.`;
  return (
    <Card
      title="The draft"
      description={version ? state : "No version is published yet."}
      {...{ [beside ? "footer" : "actions"]: children }}
    >
      {version && parts && <DraftTest test={test} />}
    </Card>
  );
}

function PassRates({ days }: { days: NonNullable<AgentEvalsQuery["agent"]>["passRates"] }) {
  const last = days.at(-1);
  if (!last) return null;

  return (
    <Card
      title="Pass rate"
      actions={
        <span>
          <b>{percent(last.rate.share)}</b>{" "}
          <span className="muted">of {plural(last.rate.passed + last.rate.failed, "answer")}</span>
        </span>
      }
    >
      <LineChart label="Pass rate in evals, over 30 days" points={ratePoints(days)} />
    </Card>
  );
}

function EvalRuns({ name }: { name: string }) {
  const paging = usePaging(null, 10);
  const live = useLive(Runs, { name, ...paging.variables });
  return (
    <Card flush title="Eval runs">
      <Loaded live={live}>
        {({ agent }) =>
          agent && (
            <>
              <EvalRunsTable
                showDataset
                runs={agent.evalRuns.nodes}
                empty={
                  <Empty icon={FlaskConical} title="Nothing has been measured yet">
                    An eval asks a dataset’s questions and grades the answers.
                  </Empty>
                }
              />
              <Pager paging={paging} of={agent.evalRuns} />
            </>
          )
        }
      </Loaded>
    </Card>
  );
}
