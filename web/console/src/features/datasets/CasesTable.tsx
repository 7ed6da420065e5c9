import { Check, Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { graphql, useAction } from "@/api";
import { Excerpt } from "@/features/activity/Excerpt";
import type { CaseRowFragment as Row } from "@/gql/graphql";
import { count, plural } from "@/lib/format";
import { Badge, Button, Checkbox, FormDialog, Table } from "@/ui";
import { useDataset } from "./Dataset";
import { demandsOf } from "./Expectations";

graphql(`
  fragment CaseRow on Case { id key input tags split mustPass keepWorking reviewed ...Expectations }
`);

const Confirm = graphql(`
  mutation CasesConfirm($dataset: ID!, $cases: [ID!]!) {
    casesConfirm(dataset: $dataset, cases: $cases) { userErrors { code field message } }
  }
`);

const Remove = graphql(`
  mutation CasesRemove($dataset: ID!, $cases: [ID!]!) {
    casesRemove(dataset: $dataset, cases: $cases) { userErrors { code field message } }
  }
`);

type Props = {
  cases: readonly Row[];
  mayEdit: boolean;
  empty: ReactNode;
  onOpen: (id: string) => void;
};

export function CasesTable({ cases, mayEdit, empty, onOpen }: Props) {
  const [ids, setIds] = useState<string[]>([]);
  const chosen = cases.filter(({ id }) => ids.includes(id));
  const toggle = (id: string) =>
    setIds(ids.includes(id) ? ids.filter((each) => each !== id) : [...ids, id]);
  return (
    <>
      {chosen.length > 0 && (
        <div className="datasets-selection row">
          <span className="strong">{count(chosen.length)} selected</span>
          <Button
            small
            variant="ghost"
            onClick={() => setIds(chosen.length < cases.length ? cases.map(({ id }) => id) : [])}
          >
            {chosen.length < cases.length ? "Select this page" : "Select none"}
          </Button>
          <span className="grow" />
          <CaseActions cases={chosen} onDone={() => setIds([])} />
        </div>
      )}
      <Table
        label="Cases"
        rows={cases}
        empty={empty}
        columns={[
          mayEdit && {
            header: "",
            cell: (row) => (
              <Checkbox
                hideLabel
                label={`Select ${row.key}`}
                checked={ids.includes(row.id)}
                onChange={() => toggle(row.id)}
              />
            ),
          },
          {
            header: "Question",
            cell: (row) => (
              <Excerpt
                question={row.input}
                note={
                  demandsOf(row)
                    .map((demand) => demand.join(": "))
                    .join(" · ") || "No check of its own"
                }
                open={() => onOpen(row.id)}
              />
            ),
          },
          {
            header: "Labels",
            wide: true,
            cell: (row) => (
              <div className="row">
                <CaseLabels of={row} />
              </div>
            ),
          },
          {
            header: "Split",
            end: true,
            wide: true,
            cell: (row) => <span className="muted">{SPLITS[row.split]}</span>,
          },
        ]}
      />
    </>
  );
}

export const SPLITS = { TRAIN: "Training", HELD_OUT: "Held out" };

export function CaseLabels({ of }: { of: Row }) {
  return (
    <>
      {!of.reviewed && <Badge tone="warn">Unreviewed</Badge>}
      {of.mustPass && <Badge tone="info">Must pass</Badge>}
      {of.keepWorking && <Badge>Keep working</Badge>}
      {of.tags.map((tag) => (
        <Badge key={tag}>{tag}</Badge>
      ))}
    </>
  );
}

export function CaseActions({ cases, onDone }: { cases: readonly Row[]; onDone: () => void }) {
  const dataset = useDataset().id;
  const [removing, setRemoving] = useState(false);
  const confirm = useAction(Confirm, { done: "Confirmed" });
  const remove = useAction(Remove, { done: "Removed", inline: true, leaving: true });
  const variables = { dataset, cases: cases.map(({ id }) => id) };
  const then = (done: unknown) => done && onDone();
  return (
    <>
      {cases.some((each) => !each.reviewed) && (
        <Button
          small
          icon={Check}
          pending={confirm.pending}
          onClick={() => confirm.run(variables).then(then)}
        >
          Confirm as right
        </Button>
      )}
      <Button small icon={Trash2} onClick={() => setRemoving(true)}>
        Remove
      </Button>
      {removing && (
        <FormDialog
          danger
          title={`Remove ${plural(cases.length, "case")}?`}
          description="Earlier versions and their results keep what is removed."
          submit="Remove"
          action={remove}
          onClose={() => setRemoving(false)}
          onSubmit={() => remove.run(variables).then(then)}
        />
      )}
    </>
  );
}
