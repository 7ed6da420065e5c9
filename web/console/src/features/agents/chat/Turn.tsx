import { Square, ThumbsDown, ThumbsUp } from "lucide-react";
import { useEffect, useState } from "react";
import { Link } from "react-router";
import { graphql, useAction, useLive, useStream } from "@/api";
import type { ChatRunFragment } from "@/gql/graphql";
import { to } from "@/lib/addresses";
import { duration, money } from "@/lib/format";
import { Button, FormDialog, IconButton, Loaded, Markdown, Notice, Status, Textarea } from "@/ui";
import { ToolCalls } from "../../activity/Transcript";
import { useAgent } from "../agent";
import { Approval, RequestedCall } from "./Calls";

graphql(`
  fragment ChatRun on Run {
    id input output status error latencyMs costUsd
    ratings { thumb comment }
    toolCalls { ...ToolCallDetail }
    approvals { ...ChatApproval }
    requestedCalls { id name arguments }
  }
`);

const RunQuery = graphql(`query ChatTurn($id: ID!) { node(id: $id) { __typename ...ChatRun } }`);

const Words = graphql(`
  subscription ChatWords($id: ID!, $after: String) {
    runChanged(id: $id, after: $after) { cursor run { output toolCalls { ...ToolCallDetail } } }
  }
`);

const Rate = graphql(`
  mutation ChatRate($agent: ID!, $run: ID!, $thumb: Thumb!, $comment: String) {
    runRate(agent: $agent, run: $run, thumb: $thumb, comment: $comment) { userErrors { code field message } }
  }
`);

const Stop = graphql(
  `mutation ChatStop($id: ID!) { runCancel(id: $id) { userErrors { code field message } } }`,
);

const isOpen = ({ status }: ChatRunFragment) =>
  status === "RUNNING" || status.startsWith("AWAITING");

export function Turn({ id, onEnded }: { id: string; onEnded?: (id: string) => void }) {
  const live = useLive(
    RunQuery,
    { id },
    { when: ({ topic, kind }) => topic === id && kind !== "run.progressed" },
  );
  const run = live.data?.node?.__typename === "Run" ? live.data.node : null;
  const [streamed, setStreamed] = useState<Partial<ChatRunFragment>>();
  const open = !!run && isOpen(run);
  useStream(Words, open ? { id } : null, ({ runChanged }) => setStreamed(runChanged.run));
  const ended = !!live.data && !open;
  useEffect(() => {
    if (ended) onEnded?.(id);
  }, [ended, id, onEnded]);
  return (
    <Loaded live={live}>
      {() => run && <Exchange run={open ? { ...run, ...streamed } : run} />}
    </Loaded>
  );
}

function Exchange({ run }: { run: ChatRunFragment }) {
  const { id, input, output, status, error, toolCalls, approvals, requestedCalls } = run;
  const stop = useAction(Stop);
  return (
    <div className="stack">
      <p className="bubble asked prewrap">{input}</p>
      <div className="chat-answer stack tight" aria-busy={status === "RUNNING"}>
        <ToolCalls calls={toolCalls} />
        {output && <Markdown text={output} />}
        {approvals
          .filter((each) => each.state === "WAITING")
          .map((each) => (
            <Approval key={each.id} approval={each} />
          ))}
        {requestedCalls.map((call) => (
          <RequestedCall key={call.id} run={id} call={call} />
        ))}
        {error && <Notice tone="bad">{error}</Notice>}
        <div className="row">
          {status !== "COMPLETED" && (
            <Status value={status}>{status === "RUNNING" ? "Answering" : undefined}</Status>
          )}
          {isOpen(run) ? (
            <Button
              small
              variant="ghost"
              icon={Square}
              pending={stop.pending}
              onClick={() => stop.run({ id })}
            >
              Stop
            </Button>
          ) : (
            <>
              <Rating run={run} />
              <Link className="muted small" to={to.run(id)}>
                {duration(run.latencyMs)} · {money(run.costUsd)}
              </Link>
            </>
          )}
        </div>
      </div>
    </div>
  );
}

function Rating({ run }: { run: ChatRunFragment }) {
  const { id: agent, permissions } = useAgent();
  const [commenting, setCommenting] = useState(false);
  const up = useAction(Rate);
  const down = useAction(Rate, { inline: true });
  const rating = run.ratings.at(-1);
  if (!permissions.includes("RUNS_RECORD")) return null;
  return (
    <>
      <IconButton
        small
        icon={ThumbsUp}
        label="Good answer"
        aria-pressed={rating?.thumb === "UP"}
        onClick={() => up.run({ agent, run: run.id, thumb: "UP" })}
      />
      <IconButton
        small
        icon={ThumbsDown}
        label="Bad answer"
        aria-pressed={rating?.thumb === "DOWN"}
        onClick={() => setCommenting(true)}
      />
      {commenting && (
        <FormDialog
          title="Rate this answer down"
          submit="Rate down"
          action={down}
          onClose={() => setCommenting(false)}
          onSubmit={({ optional }) =>
            down.run({ agent, run: run.id, thumb: "DOWN", comment: optional("comment") })
          }
        >
          <Textarea
            label="What was wrong?"
            name="comment"
            hint="Optional."
            defaultValue={rating?.comment ?? ""}
          />
        </FormDialog>
      )}
    </>
  );
}
