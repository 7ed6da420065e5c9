import { useState } from "react";
import { graphql, useLive } from "@/api";
import { Excerpt } from "@/features/activity/Excerpt";
import { Transcript, Turn } from "@/features/activity/Transcript";
import type {
  ReportCaseStatus,
  ReportChangeFragment,
  ReportFiguresFragment,
  ReportCaseRowFragment as Row,
} from "@/gql/graphql";
import { count, duration } from "@/lib/format";
import {
  Card,
  Dialog,
  Empty,
  Facts,
  Filter,
  Loaded,
  Notice,
  Pager,
  type Paging,
  Status,
  Table,
  usePaging,
  useParam,
} from "@/ui";

graphql(`
  fragment ReportCaseRow on ReportCase { id dataset input status durationMs tags reasons output documents }
`);

graphql(`
  fragment ReportChange on ReportCaseChange { id dataset input status otherStatus }
`);

const Query = graphql(`
  query ReportCases($id: ID!, $status: ReportCaseStatus, $first: Int!, $skip: Int!) {
    node(id: $id) {
      __typename
      ... on Evaluation { cases(status: $status, first: $first, skip: $skip) { ...ReportCaseRow } }
    }
  }
`);

const SIZE = 10;
const STATUSES = {
  FAIL: "Failed",
  ERROR: "Error",
  PASS_REVIEW: "Passed, needs a look",
  PASS: "Passed",
};

function CaseBadge({ status }: { status: ReportCaseStatus | null | undefined }) {
  return status ? (
    <Status value={status}>{STATUSES[status]}</Status>
  ) : (
    <span className="muted">Not asked</span>
  );
}

/** A report's cases are paged by number, and not by cursor. */
function NumberedPager({
  paging,
  rows,
  total,
}: {
  paging: Paging;
  rows: readonly unknown[];
  total: number;
}) {
  const end = paging.skipped + rows.length;
  return (
    <Pager
      paging={paging}
      of={{
        nodes: rows,
        totalCount: total,
        pageInfo: { hasNextPage: end < total, endCursor: `${end}` },
      }}
    />
  );
}

export function ReportCases({
  id,
  totals,
}: {
  id: string;
  totals: NonNullable<ReportFiguresFragment["totals"]>;
}) {
  const [chosen] = useParam("status");
  const status = chosen in STATUSES ? (chosen as ReportCaseStatus) : null;
  const [open, setOpen] = useState<Row>();
  const paging = usePaging(status, SIZE);
  const live = useLive(
    Query,
    { id, status, first: SIZE, skip: paging.skipped },
    { when: (change) => change.topic === id },
  );
  const counts = {
    FAIL: totals.failed,
    ERROR: totals.errors,
    PASS_REVIEW: totals.review,
    PASS: totals.passed - totals.review,
  };
  const options = Object.entries(STATUSES).map(
    ([value, label]) => [value, `${label} (${count(counts[value as ReportCaseStatus])})`] as const,
  );
  const rows = (live.data?.node?.__typename === "Evaluation" && live.data.node.cases) || [];
  return (
    <Card
      title="Cases"
      flush
      actions={<Filter name="status" label="Show" options={[["", "All cases"], ...options]} />}
    >
      <Loaded live={live}>
        {() => (
          <>
            <Table
              label="Cases"
              rows={rows}
              rowKey={(row) => `${row.dataset} ${row.id}`}
              empty={<Empty title={live.error?.message ?? "No case matches"} />}
              columns={[
                {
                  header: "Question",
                  cell: (row) => (
                    <Excerpt
                      question={row.input}
                      note={row.reasons.join(" ")}
                      open={() => setOpen(row)}
                    />
                  ),
                },
                { header: "Result", cell: (row) => <CaseBadge status={row.status} /> },
                { header: "Dataset", wide: true, cell: (row) => row.dataset },
                { header: "Time", end: true, wide: true, cell: (row) => duration(row.durationMs) },
              ]}
            />
            <NumberedPager
              paging={paging}
              rows={rows}
              total={status ? counts[status] : totals.total}
            />
          </>
        )}
      </Loaded>
      {open && <CaseDetail shown={open} onClose={() => setOpen(undefined)} />}
    </Card>
  );
}

function CaseDetail({ shown, onClose }: { shown: Row; onClose: () => void }) {
  return (
    <Dialog title={`Case ${shown.id}`} size="side" onClose={onClose}>
      <Facts
        items={{
          Result: <CaseBadge status={shown.status} />,
          Dataset: shown.dataset,
          Tags: shown.tags.join(", ") || null,
          Time: duration(shown.durationMs),
        }}
      />
      <Transcript history={[]} input={shown.input}>
        {shown.output && <Turn by="assistant" text={shown.output} />}
      </Transcript>
      {shown.documents.length > 0 && (
        <p className="muted">Found, by rank: {shown.documents.join(", ")}</p>
      )}
      {shown.reasons.map((reason) => (
        <Notice key={reason} tone="warn">
          {reason}
        </Notice>
      ))}
    </Dialog>
  );
}

export function Changes({ changes }: { changes: readonly ReportChangeFragment[] }) {
  const paging = usePaging(null, SIZE);
  const rows = changes.slice(paging.skipped, paging.skipped + SIZE);
  return (
    <Card title="Cases that differ" description="One try each, so this is no verdict." flush>
      <Table
        label="Cases that differ"
        rows={rows}
        rowKey={(row) => `${row.dataset} ${row.id}`}
        empty={<Empty title="Every case ended the same way in both" />}
        columns={[
          { header: "Question", cell: (row) => <span className="clamp">{row.input}</span> },
          { header: "This report", cell: (row) => <CaseBadge status={row.status} /> },
          { header: "Compared", cell: (row) => <CaseBadge status={row.otherStatus} /> },
        ]}
      />
      <NumberedPager paging={paging} rows={rows} total={changes.length} />
    </Card>
  );
}
