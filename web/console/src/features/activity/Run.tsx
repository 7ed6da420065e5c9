import { Ban } from "lucide-react";
import { Link, useParams } from "react-router";
import { graphql, useAction, useLive } from "@/api";
import type { RunPageFragment } from "@/gql/graphql";
import { to } from "@/lib/addresses";
import { count, dayAndTime, duration, money } from "@/lib/format";
import {
  Button,
  Card,
  Code,
  Disclosure,
  Facts,
  LinkButton,
  Loaded,
  NotFound,
  Notice,
  Page,
  Status,
} from "@/ui";
import { MakeCase } from "./MakeCase";
import { Ratings } from "./Ratings";
import { SOURCES } from "./Runs";
import { ToolCalls, Transcript, Turn } from "./Transcript";

graphql(`
  fragment RunPage on Run {
    id input output status error source version endUser conversation externalId traceId variables
    inputTokens outputTokens latencyMs costUsd createdAt skills contextFiles
    agent { id name permissions }
    history { role content }
    toolCalls { ...ToolCallDetail }
    passages { document text }
    ratings { thumb comment createdAt }
    approvals { id tool state note }
    delegates { id input costUsd agent { name } }
  }
`);

const Query = graphql(`
  query RunById($id: ID!) { node(id: $id) { __typename ...RunPage } }
`);

const Cancel = graphql(`
  mutation ActivityCancel($id: ID!) { runCancel(id: $id) { userErrors { code field message } } }
`);

type Props = { run: RunPageFragment };

export default function Run() {
  const { id = "" } = useParams();
  const live = useLive(Query, { id });
  return (
    <Loaded live={live}>
      {({ node }) => (node?.__typename === "Run" ? <Shown run={node} /> : <NotFound what="run" />)}
    </Loaded>
  );
}

const listOf = (run: RunPageFragment, more = {}) =>
  `/activity?${new URLSearchParams({ agent: run.agent?.name ?? "", source: run.source, ...more })}`;

function Shown({ run }: Props) {
  const cancel = useAction(Cancel, { done: "The run is cancelled" });
  const open = run.status === "RUNNING" || run.status.startsWith("AWAITING");
  const conversed = run.source === "PRODUCTION" || run.source === "TEST";
  return (
    <Page
      title={run.agent ? `Answer by ${run.agent.name}` : "Answer"}
      crumbs={[{ to: run.agent ? listOf(run) : "/activity", label: "Activity" }]}
      badges={<Status value={run.status} />}
      description={`${SOURCES[run.source]} · ${dayAndTime(run.createdAt)}`}
      actions={
        open ? (
          <Button icon={Ban} pending={cancel.pending} onClick={() => cancel.run({ id: run.id })}>
            Cancel run
          </Button>
        ) : (
          conversed && run.agent && <MakeCase run={run.id} agent={run.agent.id} />
        )
      }
    >
      <div className="with-aside">
        <div className="stack">
          <Card>
            <Transcript history={run.history} input={run.input}>
              <ToolCalls calls={run.toolCalls} />
              {run.output && <Turn by="assistant" text={run.output} />}
              {run.error && <Notice tone="bad">{run.error}</Notice>}
              {run.status === "AWAITING_APPROVAL" && (
                <Notice
                  action={
                    <LinkButton small to="/approvals">
                      See approvals
                    </LinkButton>
                  }
                >
                  A tool call waits for a person.
                </Notice>
              )}
            </Transcript>
          </Card>
          <Sources run={run} />
        </div>
        <div className="stack">
          {run.source !== "EVAL" && <Ratings run={run} />}
          <Details run={run} />
        </div>
      </div>
    </Page>
  );
}

function Sources({ run }: Props) {
  return (
    <>
      {run.passages.length > 0 && (
        <Card title="Passages that it found" flush>
          <ol className="list">
            {run.passages.map((passage, index) => (
              <li key={index}>
                <Disclosure
                  open={index === 0}
                  summary={`${index + 1}. ${passage.document || "Passage"}`}
                >
                  <p className="prewrap muted">{passage.text}</p>
                </Disclosure>
              </li>
            ))}
          </ol>
        </Card>
      )}
      {run.delegates.length > 0 && (
        <Card title="Specialists that it asked" flush>
          <ul className="list">
            {run.delegates.map((each) => (
              <li key={each.id}>
                <div className="row between">
                  <Link className="row-link" to={to.run(each.id)}>
                    {each.agent?.name ?? "A specialist"}
                  </Link>
                  {money(each.costUsd)}
                </div>
                <p className="muted clamp">{each.input}</p>
              </li>
            ))}
          </ul>
        </Card>
      )}
      {run.approvals.length > 0 && (
        <Card title="Approvals" flush>
          <ul className="list">
            {run.approvals.map((each) => (
              <li key={each.id} className="row">
                <code>{each.tool}</code>
                <span className="muted grow">{each.note}</span>
                <Status value={each.state} />
              </li>
            ))}
          </ul>
        </Card>
      )}
    </>
  );
}

function Details({ run }: Props) {
  const links = (names: string[], address: (name: string) => string) =>
    names.length > 0 && (
      <span className="row">
        {names.map((name) => (
          <Link key={name} to={address(name)}>
            {name}
          </Link>
        ))}
      </span>
    );
  return (
    <Card title="Details">
      <Facts
        items={{
          Agent: run.agent && <Link to={to.agent(run.agent.name)}>{run.agent.name}</Link>,
          Version: run.version,
          Cost: money(run.costUsd),
          Time: run.latencyMs != null && duration(run.latencyMs),
          Tokens:
            run.inputTokens + run.outputTokens > 0 &&
            `${count(run.inputTokens)} in, ${count(run.outputTokens)} out`,
          User: run.endUser,
          Conversation: run.conversation && (
            <Link to={listOf(run, { conversation: run.conversation })}>{run.conversation}</Link>
          ),
          "Skills loaded": links(run.skills, to.skill),
          "Context files": links(run.contextFiles, to.contextFile),
          "The app's id": run.externalId && (
            <code className="truncate" title={run.externalId}>
              {run.externalId}
            </code>
          ),
          Trace: run.traceId && <code>{run.traceId}</code>,
        }}
      />
      {Object.keys(run.variables ?? {}).length > 0 && (
        <Disclosure summary="Variables">
          <Code value={run.variables} />
        </Disclosure>
      )}
    </Card>
  );
}
