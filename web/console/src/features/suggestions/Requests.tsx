import { useEffect, useRef } from "react";
import { graphql, useAction, useLive } from "@/api";
import type { FindingEffect, RequestLineFragment, RequestResultFragment } from "@/gql/graphql";
import { to } from "@/lib/addresses";
import { count, money } from "@/lib/format";
import {
  AmountInput,
  Badge,
  Button,
  Card,
  Dialog,
  Facts,
  Form,
  LinkButton,
  Loaded,
  NotFound,
  Notice,
  Progress,
  Status,
  Time,
  type Tone,
  useParam,
} from "@/ui";
import { Quotes, RefusedIdeas } from "./Evidence";

graphql(`
  fragment RequestLine on HelperRequest { id kind status summary createdAt refused { ...RefusedIdea } }
`);

graphql(`
  fragment RequestResult on HelperRequest {
    ...RequestLine
    stage reason stepsDone stepsPlanned answersRead proposed stored costUsd
    check { id }
    findings { effect statement droppedQuotes line { part added text } quotes { ...Quoted } }
  }
`);

const Result = graphql(
  `query RequestResult($id: ID!) { node(id: $id) { __typename ...RequestResult } }`,
);

const Resume = graphql(`
  mutation RequestResume($id: ID!, $moreUsd: Decimal) {
    requestResume(id: $id, moreUsd: $moreUsd) { userErrors { code field message } }
  }
`);

const Cancel = graphql(`
  mutation RequestCancel($id: ID!) { requestCancel(id: $id) { userErrors { code field message } } }
`);

const TITLES = { IMPROVE: "Request to improve", REVIEW: "Review of the draft" };
const STAGES = {
  TRAINING: "Asking training questions",
  READING: "Reading the evidence",
  TESTING: "Checking the suggestions",
};
const EFFECTS: Record<FindingEffect, [Tone, string]> = {
  IMPROVES: ["good", "Improves"],
  RISKS: ["warn", "Risks"],
  REMOVES: ["neutral", "Removes"],
};

const isWorking = ({ status }: RequestLineFragment) => status === "QUEUED" || status === "RUNNING";

/** With `announce`, a request that ends while this is shown opens its result. */
export function Requests({
  requests,
  announce,
}: {
  requests: RequestLineFragment[];
  announce: boolean;
}) {
  const [shown, show] = useParam("request");
  const working = useRef<string[]>([]);
  useEffect(() => {
    const ended = requests.find((each) => working.current.includes(each.id) && !isWorking(each));
    working.current = announce ? requests.filter(isWorking).map((each) => each.id) : [];
    if (ended && !document.querySelector("[role=dialog]")) show(ended.id);
  });
  return (
    <>
      {requests.length > 0 && (
        <Card flush title="Reviews and requests">
          <ul className="list">
            {requests.map((request) => (
              <li key={request.id} className="row">
                <div className="grow">
                  <p className="strong">{TITLES[request.kind]}</p>
                  <p className="muted clamp">
                    <Time at={request.createdAt} /> {request.summary && `· ${request.summary}`}
                  </p>
                </div>
                <Status value={request.status} />
                <Button small onClick={() => show(request.id)}>
                  View result
                </Button>
              </li>
            ))}
          </ul>
        </Card>
      )}
      {shown && <ResultDialog id={shown} onClose={() => show(null)} />}
    </>
  );
}

function ResultDialog({ id, onClose }: { id: string; onClose: () => void }) {
  const live = useLive(Result, { id });
  const request = live.data?.node?.__typename === "HelperRequest" ? live.data.node : null;
  return (
    <Dialog size="wide" title={request ? TITLES[request.kind] : "Result"} onClose={onClose}>
      <Loaded live={live}>
        {() => (request ? <Outcome request={request} /> : <NotFound what="request" />)}
      </Loaded>
    </Dialog>
  );
}

function Outcome({ request }: { request: RequestResultFragment }) {
  const { status, summary, reason, findings, stored, check } = request;
  return (
    <>
      <Facts
        items={{
          Status: <Status value={status} />,
          "Answers read": count(request.answersRead),
          "Changes proposed": count(request.proposed),
          "Added as suggestions": count(stored),
          Cost: money(request.costUsd),
        }}
      />
      {reason && <Notice tone="warn">{reason}</Notice>}
      {summary && <p className="prewrap">{summary}</p>}
      {status === "COMPLETED" && !stored && !findings.length && (
        <Notice tone="neutral">
          Nothing applicable was found, so the draft has nothing to take up.
        </Notice>
      )}
      {findings.map(({ effect, statement, line, quotes, droppedQuotes }, index) => (
        <div key={index} className="stack tight">
          <p>
            <Badge tone={EFFECTS[effect][0]}>{EFFECTS[effect][1]}</Badge> {statement}
          </p>
          <div
            className={`diff diff-line ${line.added ? "diff-added" : "diff-removed"}`}
            title={line.part}
          >
            <span className="diff-sign">{line.added ? "+" : "−"}</span>
            <span className="diff-text">{line.text}</span>
          </div>
          <Quotes quotes={quotes} dropped={droppedQuotes} />
        </div>
      ))}
      <RefusedIdeas ideas={request.refused} />
      {status !== "COMPLETED" && status !== "CANCELLED" && <Steering request={request} />}
      {check && (
        <div>
          <LinkButton to={to.evalRun(check.id)}>Compare the answers</LinkButton>
        </div>
      )}
    </>
  );
}

function Steering({ request }: { request: RequestResultFragment }) {
  const { id, stage, stepsDone, stepsPlanned } = request;
  const resume = useAction(Resume, { inline: true });
  const cancel = useAction(Cancel);
  const stop = (
    <Button pending={cancel.pending} onClick={() => cancel.run({ id })}>
      Cancel the request
    </Button>
  );
  if (isWorking(request))
    return (
      <div className="stack tight">
        <p className="muted">{STAGES[stage]}…</p>
        <Progress label={STAGES[stage]} value={stepsDone} max={stepsPlanned || 1} />
        <div>{stop}</div>
      </div>
    );
  return (
    <Form
      action={resume}
      onSubmit={({ optional }) => resume.run({ id, moreUsd: optional("moreUsd") })}
    >
      <AmountInput
        label="Allow this much more (USD)"
        name="moreUsd"
        hint="Leave it empty to stay within the confirmed price."
      />
      <div className="row">
        <Button type="submit" variant="primary" pending={resume.pending}>
          Resume
        </Button>
        {stop}
      </div>
    </Form>
  );
}
