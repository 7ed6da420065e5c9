import { Lock, X } from "lucide-react";
import { graphql, useLive } from "@/api";
import type { CaseOutcome, Permission, TryStatus } from "@/gql/graphql";
import {
  Badge,
  Button,
  Card,
  Empty,
  Loaded,
  PagedTable,
  SearchBox,
  Select,
  usePaging,
  useParam,
} from "@/ui";
import "./evals.css";
import { OUTCOMES, Outcome, TryMarks } from "./Outcome";
import { ResultSheet } from "./ResultSheet";

const Query = graphql(`
  query EvalResults($id: ID!, $outcome: CaseOutcome, $status: TryStatus, $tag: String, $text: String, $leftOut: Boolean, $first: Int, $after: String) {
    node(id: $id) {
      __typename
      ... on EvalRun {
        results(outcome: $outcome, status: $status, tag: $tag, text: $text, leftOut: $leftOut, first: $first, after: $after) {
          totalCount pageInfo { hasNextPage endCursor }
          nodes {
            position outcome exclusion
            case { key input mustPass }
            review { state }
            tries { side number status overturned needsReview }
          }
        }
      }
    }
  }
`);

const STATUSES: Record<TryStatus, string> = {
  FAILED: "With a failed try",
  PASSED: "With a passed try",
  INCOMPLETE: "With an incomplete try",
  UNGRADED: "With an ungraded try",
};

type Props = {
  id: string;
  sides: readonly { number: number; name: string }[];
  compared: boolean;
  readable: boolean;
  permissions: readonly Permission[];
};

export function Results({ id, sides, compared, readable, permissions }: Props) {
  const [show, setShow] = useParam("show");
  const [tag, setTag] = useParam("tag");
  const [text, setText] = useParam("text");
  const [open, setOpen] = useParam("case");
  const filters = {
    outcome: show in OUTCOMES ? (show as CaseOutcome) : null,
    status: show in STATUSES ? (show as TryStatus) : null,
    leftOut: show === "LEFT_OUT" || null,
    tag: tag || null,
    text: text || null,
  };
  const paging = usePaging(filters);
  const live = useLive(Query, { id, ...filters, ...paging.variables });
  const results = live.data?.node?.__typename === "EvalRun" ? live.data.node.results : undefined;
  const views = {
    "": "All cases",
    ...(compared ? OUTCOMES : {}),
    ...STATUSES,
    LEFT_OUT: "Left out",
  };
  const controls = (
    <div className="evals-filters">
      {tag && (
        <Button small icon={X} aria-label={`Stop filtering by ${tag}`} onClick={() => setTag(null)}>
          {tag}
        </Button>
      )}
      <SearchBox label="Search cases" value={text} onChange={setText} />
      <Select
        label="Show"
        hideLabel
        value={show}
        onChange={(event) => setShow(event.target.value)}
        options={Object.entries(views).map(([value, label]) => ({ value, label }))}
      />
    </div>
  );
  return (
    <div id="cases">
      <Card title="Cases" actions={controls} flush>
        <Loaded live={live}>
          {() =>
            results && readable ? (
              <PagedTable
                label="Cases"
                paging={paging}
                of={results}
                rowKey={(row) => row.position}
                empty={<Empty title="No case matches" />}
                columns={[
                  {
                    header: "Question",
                    cell: (row) => (
                      <button
                        type="button"
                        className="row-link"
                        onClick={() => setOpen(String(row.position + 1))}
                      >
                        <span className="clamp">{row.case.input}</span>
                      </button>
                    ),
                  },
                  ...sides.map((side) => ({
                    header: sides.length > 1 ? side.name : "Grade",
                    wide: compared,
                    cell: (row: (typeof results.nodes)[number]) => (
                      <TryMarks
                        tries={row.tries.filter((each) => each.side === side.number)}
                        worded={sides.length === 1}
                      />
                    ),
                  })),
                  {
                    header: compared ? "Outcome" : "Notes",
                    wide: !compared,
                    cell: (row) => (
                      <div className="row">
                        <Outcome {...row} outcome={compared ? row.outcome : null} />
                        {row.case.mustPass && <Badge>Must pass</Badge>}
                        {row.review?.state === "OPEN" && <Badge>In review</Badge>}
                        {row.tries.some((each) => each.overturned) && <Badge>Overturned</Badge>}
                      </div>
                    ),
                  },
                ]}
              />
            ) : (
              <Empty icon={Lock} title="You cannot read these answers">
                They are for those who may read the agent’s runs.
              </Empty>
            )
          }
        </Loaded>
      </Card>
      {/^[1-9]\d{0,8}$/.test(open) && (
        <ResultSheet
          evalRun={id}
          position={Number(open) - 1}
          permissions={permissions}
          neighbours={results?.nodes.map((row) => row.position) ?? []}
          onMove={(position) => setOpen(String(position + 1))}
          onClose={() => setOpen(null)}
        />
      )}
    </div>
  );
}
