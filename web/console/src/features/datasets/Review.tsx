import { Inbox } from "lucide-react";
import { Link } from "react-router";
import { graphql, useAction, useLive } from "@/api";
import { ResultSheet } from "@/features/evals/ResultSheet";
import type { ReviewRowFragment as Item, ReviewState } from "@/gql/graphql";
import { to } from "@/lib/addresses";
import { count, percent, plural } from "@/lib/format";
import {
  Button,
  Card,
  Empty,
  Form,
  Loaded,
  PagedTable,
  Segmented,
  Stat,
  Stats,
  Status,
  Textarea,
  Time,
  usePaging,
  useParam,
} from "@/ui";
import { useDataset } from "./Dataset";

graphql(`
  fragment ReviewRow on ReviewItem {
    id reason state note createdAt
    settledBy { name }
    evalRun { id }
    result { position case { input } }
  }
`);

const Query = graphql(`
  query DatasetReview($name: String!, $state: ReviewState, $first: Int, $after: String) {
    dataset(name: $name) {
      judgeAgreement { compared agreed tooLenient tooStrict share }
      reviewQueue(state: $state, first: $first, after: $after) {
        totalCount pageInfo { hasNextPage endCursor }
        nodes { ...ReviewRow }
      }
    }
  }
`);

const ById = graphql(`
  query ReviewById($id: ID!) { node(id: $id) { __typename ...ReviewRow } }
`);

const Settle = graphql(`
  mutation ReviewSettle($id: ID!, $note: String!) { reviewSettle(id: $id, note: $note) { userErrors { code field message } } }
`);

const STATES = [
  { value: "OPEN", label: "Open" },
  { value: "SETTLED", label: "Settled" },
  { value: "OBSOLETE", label: "Obsolete" },
] as const;

export default function Review() {
  const { name, mayReadAnswers } = useDataset();
  const [state, setState] = useParam<ReviewState>("state", "OPEN");
  const [open, setOpen] = useParam("item");
  const paging = usePaging(state);
  const live = useLive(Query, { name, state, ...paging.variables });
  const empty = (
    <Empty icon={Inbox} title={state === "OPEN" ? "Nothing to review" : "Nothing here"}>
      Confirmed regressions arrive by themselves, and you can send any failed case.
    </Empty>
  );
  return (
    <Loaded live={live}>
      {({ dataset }) => {
        if (!dataset || !mayReadAnswers)
          return (
            <Card>
              <Empty title="You cannot read this queue">
                {live.error?.message ?? "It is for those who may read the agent's runs."}
              </Empty>
            </Card>
          );
        const agreement = dataset.judgeAgreement;
        return (
          <>
            <Stats>
              <Stat
                label="Agreement with the judge"
                value={percent(agreement.share)}
                hint={
                  agreement.compared
                    ? `${count(agreement.agreed)} of ${plural(agreement.compared, "grade")} that people checked`
                    : "Confirm or overturn grades to measure it"
                }
              />
              <Stat
                label="Too lenient"
                value={count(agreement.tooLenient)}
                hint="It passed what a person failed"
              />
              <Stat
                label="Too strict"
                value={count(agreement.tooStrict)}
                hint="It failed what a person passed"
              />
            </Stats>
            <Card
              title="Review queue"
              actions={
                <Segmented label="State" options={STATES} value={state} onChange={setState} />
              }
              flush
            >
              <PagedTable
                label="Review queue"
                paging={paging}
                of={dataset.reviewQueue}
                empty={empty}
                columns={[
                  {
                    header: "Question",
                    cell: (item) => (
                      <>
                        <button type="button" className="row-link" onClick={() => setOpen(item.id)}>
                          <span className="clamp">{item.result.case.input}</span>
                        </button>
                        {item.note && (
                          <p className="muted small clamp">
                            {item.settledBy?.name}: {item.note}
                          </p>
                        )}
                      </>
                    ),
                  },
                  {
                    header: "Why",
                    cell: (item) =>
                      item.reason === "REGRESSION" ? (
                        <Status value="CONFIRMED_REGRESSION">Broken</Status>
                      ) : (
                        "Sent by a person"
                      ),
                  },
                  {
                    header: "Arrived",
                    end: true,
                    wide: true,
                    cell: (item) => <Time at={item.createdAt} />,
                  },
                ]}
              />
            </Card>
            {open && <Opened key={open} id={open} onClose={() => setOpen(null)} />}
          </>
        );
      }}
    </Loaded>
  );
}

function Opened({ id, onClose }: { id: string; onClose: () => void }) {
  const { permissions, mayEdit } = useDataset();
  const item = useLive(ById, { id }).data?.node;
  if (item?.__typename !== "ReviewItem" || !item.evalRun) return null;
  return (
    <ResultSheet
      evalRun={item.evalRun.id}
      position={item.result.position}
      permissions={permissions}
      onClose={onClose}
    >
      <Link to={to.evalRun(item.evalRun.id)}>See the whole run</Link>
      {mayEdit && item.state !== "SETTLED" && <Settling item={item} onDone={onClose} />}
    </ResultSheet>
  );
}

function Settling({ item, onDone }: { item: Item; onDone: () => void }) {
  const settle = useAction(Settle, { inline: true, done: "Settled" });
  return (
    <Form
      action={settle}
      onSubmit={async (values) =>
        (await settle.run({ id: item.id, note: values.text("note") })) && onDone()
      }
    >
      <Textarea
        name="note"
        label="What did you find?"
        hint="The improver reads notes on training cases."
        rows={2}
        required
      />
      <div className="row end">
        <Button type="submit" variant="primary" pending={settle.pending}>
          Settle
        </Button>
      </div>
    </Form>
  );
}
