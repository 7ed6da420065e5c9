import { Activity, X } from "lucide-react";
import type { ReactNode } from "react";
import { graphql, useLive } from "@/api";
import type { RunRowFragment, RunSource, RunStatus, Thumb } from "@/gql/graphql";
import { to } from "@/lib/addresses";
import { count, duration, money, percent, words } from "@/lib/format";
import {
  Button,
  Card,
  Empty,
  Filter,
  Filters,
  Loaded,
  Notice,
  Pager,
  SearchBox,
  Stat,
  Stats,
  Status,
  Table,
  Time,
  usePaging,
  useParam,
} from "@/ui";
import { Excerpt } from "./Excerpt";
import { ThumbBadge } from "./Ratings";

graphql(`
  fragment RunRow on Run {
    id input output error status version latencyMs costUsd createdAt
    ratings { thumb comment }
  }
`);

const Totals = graphql(`
  query ActivityTotals($agent: String!, $source: RunSource!, $version: Int) {
    agent(name: $agent) {
      id
      versions(first: 100) { nodes { number } }
      all: runs(source: $source, version: $version, first: 1) { totalCount }
      up: runs(source: $source, version: $version, rated: UP, first: 1) { totalCount }
      down: runs(source: $source, version: $version, rated: DOWN, first: 1) { totalCount }
      failed: runs(source: $source, version: $version, status: FAILED, first: 1) { totalCount }
    }
  }
`);

const Query = graphql(`
  query ActivityRuns($agent: String!, $source: RunSource!, $status: RunStatus, $rated: Thumb, $text: String, $among: Int, $version: Int, $conversation: String, $first: Int, $after: String) {
    agent(name: $agent) {
      id
      runs(source: $source, status: $status, rated: $rated, text: $text, among: $among, version: $version, conversation: $conversation, first: $first, after: $after) {
        totalCount searchedAll pageInfo { hasNextPage endCursor }
        nodes { ...RunRow }
      }
    }
  }
`);

export const SOURCES: Record<RunSource, string> = {
  PRODUCTION: "Production",
  TEST: "Test chats",
  EVAL: "Evals",
  DELEGATE: "As a specialist",
  HELPER: "Helpers",
};
const STATUSES: RunStatus[] = [
  "COMPLETED",
  "FAILED",
  "RUNNING",
  "AWAITING_APPROVAL",
  "AWAITING_TOOL_RESULTS",
  "BUDGET_EXCEEDED",
  "GUARDRAIL_BLOCKED",
  "CANCELLED",
];

const ofAgent = {
  when: (change: { topic: string }, data: { agent?: { id: string } | null }) =>
    change.topic === data.agent?.id,
};

export function Runs({ agent }: { agent: string }) {
  const [source] = useParam<RunSource>("source", "PRODUCTION");
  const [status] = useParam<RunStatus | "">("status");
  const [rated] = useParam<Thumb | "">("rated");
  const [version] = useParam("version");
  const [text, setText] = useParam("text");
  const [conversation, setConversation] = useParam("conversation");
  const [among, setAmong] = useParam("among");
  const scope = { agent, source, version: Number(version) || null };
  const filters = {
    ...scope,
    status: status || null,
    rated: rated || null,
    text: text || null,
    among: among === "all" ? null : undefined,
    conversation: conversation || null,
  };
  const paging = usePaging(filters);
  const live = useLive(Query, { ...filters, ...paging.variables }, ofAgent);
  const counted = useLive(Totals, scope, ofAgent);
  const totals = counted.loading ? undefined : counted.data?.agent;
  const filtered = status || rated || version || text || conversation;
  const all = totals?.all.totalCount;
  const part = (label: string, value: number | undefined) => (
    <Stat
      label={label}
      value={value === undefined ? "–" : count(value)}
      hint={`${percent(all ? (value ?? 0) / all : null)} of runs`}
    />
  );
  const empty = (
    <Empty icon={Activity} title={filtered ? "No run matches" : "No runs yet"}>
      {!filtered && "Ask the agent, record runs from your app, or import a file."}
    </Empty>
  );
  return (
    <>
      <Stats>
        <Stat
          label="Runs"
          value={all === undefined ? "–" : count(all)}
          hint={`${SOURCES[source]}, ${version ? `version ${version}` : "all versions"}`}
        />
        {source === "PRODUCTION" && (
          <>
            {part("Rated up", totals?.up.totalCount)}
            {part("Rated down", totals?.down.totalCount)}
          </>
        )}
        {part("Failed", totals?.failed.totalCount)}
      </Stats>
      <Filters>
        <SearchBox label="Search questions and answers" value={text} onChange={setText} />
        <Filter
          name="rated"
          label="Rating"
          options={[
            ["", "Any rating"],
            ["DOWN", "Rated down"],
            ["UP", "Rated up"],
          ]}
        />
        <Filter
          name="status"
          label="Status"
          options={[["", "Any status"], ...STATUSES.map((each) => [each, words(each)] as const)]}
        />
        <Filter
          name="version"
          label="Version"
          options={[
            ["", "Any version"],
            ...(counted.data?.agent?.versions.nodes ?? []).map(
              ({ number }) => [`${number}`, `Version ${number}`] as const,
            ),
          ]}
        />
        <Filter name="source" label="Source" options={Object.entries(SOURCES)} />
        {conversation && (
          <Button icon={X} onClick={() => setConversation(null)}>
            One conversation
          </Button>
        )}
      </Filters>
      {live.data?.agent?.runs.searchedAll === false && (
        <Notice
          action={
            <Button small pending={live.loading} onClick={() => setAmong("all")}>
              Search all
            </Button>
          }
        >
          Only the newest runs were searched.
        </Notice>
      )}
      <Card flush>
        <Loaded live={live}>
          {({ agent }) =>
            agent && (
              <>
                <RunsTable runs={agent.runs.nodes} empty={empty} />
                <Pager paging={paging} of={agent.runs} />
              </>
            )
          }
        </Loaded>
      </Card>
    </>
  );
}

function RunsTable({ runs, empty }: { runs: readonly RunRowFragment[]; empty: ReactNode }) {
  return (
    <Table
      label="Runs"
      rows={runs}
      empty={empty}
      columns={[
        {
          header: "Question and answer",
          cell: (run) => (
            <Excerpt question={run.input} note={run.output ?? run.error} open={to.run(run.id)} />
          ),
        },
        {
          header: "Outcome",
          cell: (run) => (
            <div className="row">
              {run.status !== "COMPLETED" && <Status value={run.status} />}
              {[...new Set(run.ratings.map((each) => each.thumb))].map((thumb) => (
                <ThumbBadge key={thumb} thumb={thumb} />
              ))}
            </div>
          ),
        },
        {
          header: "Version",
          end: true,
          wide: true,
          cell: (run) => (run.version ? `v${run.version}` : "–"),
        },
        { header: "Time", end: true, wide: true, cell: (run) => duration(run.latencyMs) },
        { header: "Cost", end: true, wide: true, cell: (run) => money(run.costUsd) },
        { header: "When", end: true, wide: true, cell: (run) => <Time at={run.createdAt} /> },
      ]}
    />
  );
}
