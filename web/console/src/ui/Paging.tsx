import { ChevronLeft, ChevronRight } from "lucide-react";
import { useState } from "react";
import { count } from "@/lib/format";
import { IconButton } from "./Button";
import type { TableProps } from "./Table";
import { Table } from "./Table";

export type Paging = ReturnType<typeof usePaging>;

/** Spread `variables` into a connection's query. A change of `filters` goes back to the first page. */
export function usePaging(filters: unknown = null, size = 25) {
  const key = JSON.stringify(filters);
  const [state, setState] = useState({ key, cursors: [] as string[] });
  const cursors = state.key === key ? state.cursors : [];
  return {
    variables: { first: size, after: cursors.at(-1) ?? null },
    skipped: cursors.length * size,
    back: () => setState({ key, cursors: cursors.slice(0, -1) }),
    on: (cursor: string) => setState({ key, cursors: [...new Set([...cursors, cursor])] }),
  };
}

export type Connection<Row = unknown> = {
  nodes: readonly Row[];
  totalCount: number;
  pageInfo: { hasNextPage: boolean; endCursor?: string | null };
};

/** Shows nothing when the list fits on one page. */
export function Pager({ paging, of }: { paging: Paging; of: Connection }) {
  const { hasNextPage, endCursor } = of.pageInfo;
  if (!paging.skipped && !hasNextPage) return null;
  const range = `${count(paging.skipped + 1)}–${count(paging.skipped + of.nodes.length)}`;
  return (
    <div className="pager">
      <span className="muted grow">
        {of.nodes.length ? range : "No more"} of {count(of.totalCount)}
      </span>
      <IconButton
        icon={ChevronLeft}
        label="Previous page"
        disabled={!paging.skipped}
        onClick={paging.back}
      />
      <IconButton
        icon={ChevronRight}
        label="Next page"
        disabled={!hasNextPage}
        onClick={() => endCursor && paging.on(endCursor)}
      />
    </div>
  );
}

type PagedProps<Row> = Omit<TableProps<Row>, "rows"> & { paging: Paging; of: Connection<Row> };

export function PagedTable<Row>({ paging, of, ...table }: PagedProps<Row>) {
  return (
    <>
      <Table rows={of.nodes} {...table} />
      <Pager paging={paging} of={of} />
    </>
  );
}
