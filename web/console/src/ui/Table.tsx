import type { MouseEvent, ReactNode } from "react";

export type Column<Row> = {
  /** Empty for a column of actions. */
  header: string;
  cell: (row: Row) => ReactNode;
  /** Aligned right, for numbers. */
  end?: boolean;
  /** Left out on a phone. */
  wide?: boolean;
};

export type TableProps<Row> = {
  label: string;
  rows: readonly Row[];
  columns: (Column<Row> | false)[];
  /** By default, the row's `id`. */
  rowKey?: (row: Row) => string | number;
  empty?: ReactNode;
};

/** A click anywhere on a row follows its link or button of class `row-link`, if it has one. */
export function Table<Row>({ label, rows, columns, rowKey, empty }: TableProps<Row>) {
  if (!rows.length && empty) return empty;
  const shown = columns.filter((column) => column !== false);
  const classes = shown.map(
    ({ end, wide, header }) => `${end || !header ? "cell-end" : ""} ${wide ? "only-wide" : ""}`,
  );
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls must be reachable by keyboard
    <section className="table" aria-label={`${label} table`} tabIndex={0}>
      <table aria-label={label}>
        <thead>
          <tr>
            {shown.map(({ header }, at) => (
              <th key={at} scope="col" className={classes[at]}>
                {header || <span className="sr-only">Actions</span>}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, index) => (
            <tr key={rowKey?.(row) ?? (row as { id?: string }).id ?? index} onClick={followRowLink}>
              {shown.map(({ cell }, at) => (
                <td key={at} className={classes[at]}>
                  {cell(row)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}

function followRowLink({ target, currentTarget }: MouseEvent<HTMLElement>) {
  const clicked = target as HTMLElement;
  const plain =
    currentTarget.contains(clicked) && !clicked.closest("a, button, input, select, label, summary");
  if (plain && !getSelection()?.toString())
    currentTarget.querySelector<HTMLElement>(".row-link")?.click();
}
