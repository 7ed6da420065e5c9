import { ChevronLeft, ChevronRight, Inbox } from "lucide-react";
import type { ReactNode } from "react";
import { graphql, useAction, useLive } from "@/api";
import { Transcript } from "@/features/activity/Transcript";
import { Expectations } from "@/features/datasets/Expectations";
import type { Permission, ResultDetailFragment } from "@/gql/graphql";
import { Badge, Button, Dialog, Disclosure, Empty, IconButton, Loaded, Status } from "@/ui";
import { Outcome } from "./Outcome";
import { SideAnswer } from "./SideAnswer";

graphql(`
  fragment ResultDetail on CaseResult {
    position outcome exclusion
    case { key input tags mustPass history { role content } ...Expectations }
    review { state note }
    tries { ...TryDetail }
  }
`);

const Query = graphql(`
  query EvalResult($id: ID!, $position: Int!) {
    node(id: $id) {
      __typename
      ... on EvalRun {
        sides { number name }
        results(position: $position, first: 1) { nodes { ...ResultDetail } }
      }
    }
  }
`);

const Send = graphql(`
  mutation EvalSendToReview($evalRun: ID!, $position: Int!) {
    reviewSend(evalRun: $evalRun, position: $position) { userErrors { code field message } }
  }
`);

type Props = {
  evalRun: string;
  position: number;
  /** On the dataset. */
  permissions: readonly Permission[];
  /** The positions to step through. */
  neighbours?: number[];
  onMove?: (position: number) => void;
  onClose: () => void;
  children?: ReactNode;
};

/** One case of an eval run, with each side's answers and grades. */
export function ResultSheet({
  evalRun,
  position,
  permissions,
  neighbours = [],
  onMove,
  onClose,
  children,
}: Props) {
  const live = useLive(Query, { id: evalRun, position });
  const at = neighbours.indexOf(position);
  const step = (target: number | undefined) => ({
    blocked: target === undefined ? "There is no further case on this page." : null,
    onClick: () => target !== undefined && onMove?.(target),
  });
  return (
    <Dialog title={`Case ${position + 1}`} size="side" onClose={onClose}>
      <Loaded live={live}>
        {({ node }) => {
          const run = node?.__typename === "EvalRun" ? node : undefined;
          const result = run?.results.nodes[0];
          if (!run || !result) return <Empty title="This run has no such case" />;
          return (
            <>
              <div className="row">
                <Labels result={result} />
                <span className="grow" />
                {permissions.includes("RUN") && <SendToReview evalRun={evalRun} result={result} />}
                {at >= 0 && (
                  <>
                    <IconButton
                      icon={ChevronLeft}
                      label="Previous case"
                      {...step(neighbours[at - 1])}
                    />
                    <IconButton
                      icon={ChevronRight}
                      label="Next case"
                      {...step(neighbours[at + 1])}
                    />
                  </>
                )}
              </div>
              <Transcript history={result.case.history} input={result.case.input} />
              <Disclosure summary="What the answer must satisfy">
                <Expectations of={result.case} />
              </Disclosure>
              <div className="evals-sides" key={result.position}>
                {!result.exclusion &&
                  run.sides.map((side) => (
                    <SideAnswer
                      key={side.number}
                      name={side.name}
                      tries={result.tries.filter((each) => each.side === side.number)}
                      place={{ evalRun, position: result.position }}
                      mayGrade={permissions.includes("EDIT")}
                    />
                  ))}
              </div>
              {result.review?.note && (
                <p className="quote prewrap">Review note: {result.review.note}</p>
              )}
              {children}
            </>
          );
        }}
      </Loaded>
    </Dialog>
  );
}

function Labels({ result }: { result: ResultDetailFragment }) {
  return (
    <>
      <Outcome {...result} />
      {result.case.mustPass && <Badge>Must pass</Badge>}
      {result.case.tags.map((tag) => (
        <Badge key={tag}>{tag}</Badge>
      ))}
      <code className="muted">{result.case.key}</code>
    </>
  );
}

function SendToReview({ evalRun, result }: { evalRun: string; result: ResultDetailFragment }) {
  const send = useAction(Send, { done: "Sent to the review queue" });
  if (result.review?.state === "OPEN") return <Status value="OPEN">In review</Status>;
  if (!result.tries.some((each) => each.status === "FAILED")) return null;
  return (
    <Button
      small
      icon={Inbox}
      pending={send.pending}
      onClick={() => send.run({ evalRun, position: result.position })}
    >
      Send to review
    </Button>
  );
}
