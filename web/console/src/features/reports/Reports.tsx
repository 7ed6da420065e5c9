import { ClipboardList, Columns2, Lock } from "lucide-react";
import { useState } from "react";
import { graphql, unlessProgress, useLive, useViewer } from "@/api";
import type { ReportFiguresFragment } from "@/gql/graphql";
import { count, dayAndTime, plural } from "@/lib/format";
import {
  Badge,
  Button,
  Card,
  Empty,
  Filters,
  Loaded,
  Notice,
  Page,
  Pager,
  RateBar,
  Segmented,
  Select,
  Table,
  usePaging,
  useParam,
} from "@/ui";
import { Cleanup } from "./Cleanup";
import { Report } from "./Report";
import { Evaluating, RunEvaluation } from "./RunEvaluation";
import { nameOf, useSelector } from "./selector";

const Query = graphql(`
  query ReportHistory($type: EvalType!, $scope: String, $genre: String, $first: Int, $after: String) {
    newest: reports(type: $type, scope: $scope, genre: $genre, first: 1) { nodes { id } }
    reports(type: $type, scope: $scope, genre: $genre, first: $first, after: $after) {
      totalCount pageInfo { hasNextPage endCursor }
      nodes { ...ReportFigures }
    }
  }
`);

const Targets = graphql(`
  query ReportTargets {
    datasets(first: 1000) { nodes { agent { name } knowledgeBase { name } tags { name } } }
  }
`);

export default function Reports() {
  if (useViewer().can("REPORTS_MANAGE")) return <Overview />;
  return (
    <Page title="Reports">
      <Card>
        <Empty icon={Lock} title="Reports are for knowledge admins">
          An admin can give you the role ROLE_KNOWLEDGE_ADMIN.
        </Empty>
      </Card>
    </Page>
  );
}

function Overview() {
  const [selector, select] = useSelector();
  const [chosen] = useParam("report");
  const [outcome, setOutcome] = useState<{ started?: string; deleted?: number }>({});
  const paging = usePaging(selector, 10);
  const live = useLive(Query, { ...selector, ...paging.variables }, { when: unlessProgress });
  const ended = (next: typeof outcome) => {
    setOutcome(next);
    select(selector);
  };
  return (
    <Page
      title="Reports"
      description="Each evaluation leaves a report, from here or from the command line."
      actions={
        <>
          <Cleanup selector={selector} onDone={(deleted) => ended({ deleted })} />
          <RunEvaluation selector={selector} onStarted={(started) => ended({ started })} />
        </>
      }
    >
      <Selection />
      {outcome.started && <Evaluating key={outcome.started} id={outcome.started} />}
      {outcome.deleted !== undefined && (
        <div role="status">
          <Notice tone="good">{plural(outcome.deleted, "report")} deleted.</Notice>
        </div>
      )}
      <Loaded live={live}>
        {({ newest, reports }) => {
          const shown = chosen || newest.nodes[0]?.id;
          if (!shown)
            return (
              <Card>
                <Empty icon={ClipboardList} title="No reports for this selection">
                  Run an evaluation to write the first one.
                </Empty>
              </Card>
            );
          return (
            <>
              <Report key={shown} id={shown} />
              <Card title="History" flush>
                <History reports={reports.nodes} shown={shown} />
                <Pager paging={paging} of={reports} />
              </Card>
            </>
          );
        }}
      </Loaded>
    </Page>
  );
}

const TYPES = [
  { value: "RETRIEVAL", label: "Retrieval" },
  { value: "ANSWER", label: "Answers" },
] as const;

function Selection() {
  const [selector, select] = useSelector();
  const { type, scope, genre } = selector;
  const datasets =
    useLive(
      Targets,
      {},
      { when: (change) => ["created", "shared", "cases.changed"].includes(change.kind) },
    ).data?.datasets.nodes ?? [];
  const targets = datasets.map((each) => ({
    name: (type === "ANSWER" ? each.agent : each.knowledgeBase)?.name,
    tags: each.tags,
  }));
  const tags = targets
    .filter(({ name }) => name && (!scope || name === scope))
    .flatMap((each) => each.tags.map(({ name }) => name));
  const options = (all: string, names: (string | null | undefined)[]) => [
    { value: "", label: all },
    ...[...new Set(names)].sort().flatMap((value) => (value ? { value, label: value } : [])),
  ];
  return (
    <Filters>
      <Segmented
        label="Type"
        options={TYPES}
        value={type}
        onChange={(type) => select({ type, scope: null, genre: null })}
      />
      <Select
        label="Scope"
        hideLabel
        value={scope ?? ""}
        options={options(nameOf({ type }), [scope, ...targets.map(({ name }) => name)])}
        onChange={(event) => select({ type, scope: event.target.value, genre: null })}
      />
      <Select
        label="Genre"
        hideLabel
        value={genre ?? ""}
        options={options("All genres", [genre, ...tags])}
        onChange={(event) => select({ ...selector, genre: event.target.value })}
      />
    </Filters>
  );
}

function History({ reports, shown }: { reports: readonly ReportFiguresFragment[]; shown: string }) {
  const [, show] = useParam("report");
  const [compared, compare] = useParam("compare_report");
  const toTop = (action: () => void) => () => {
    action();
    scrollTo({ top: 0 });
  };
  return (
    <Table
      label="History"
      rows={reports}
      columns={[
        {
          header: "Report",
          cell: (row) => (
            <>
              <button type="button" className="row-link" onClick={toTop(() => show(row.id))}>
                {dayAndTime(row.createdAt)}
              </button>
              <p className="muted small">{nameOf(row)}</p>
            </>
          ),
        },
        {
          header: "Pass rate",
          wide: true,
          cell: ({ totals }) => totals && <RateBar rate={totals.rate} />,
        },
        {
          header: "Not passed",
          end: true,
          wide: true,
          cell: ({ totals }) => totals && count(totals.total - totals.passed),
        },
        {
          header: "",
          cell: ({ id }) =>
            id === shown ? (
              <Badge tone="info">Shown</Badge>
            ) : id === compared ? (
              <Badge>Compared</Badge>
            ) : (
              <Button small icon={Columns2} onClick={toTop(() => compare(id))}>
                Compare
              </Button>
            ),
        },
      ]}
    />
  );
}
