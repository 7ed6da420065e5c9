import { type ReactNode, useState } from "react";
import { Link } from "react-router";
import { graphql, useAction, useLive } from "@/api";
import type { AgentFragment, FirstWritingFragment } from "@/gql/graphql";
import { to } from "@/lib/addresses";
import { count } from "@/lib/format";
import { Facts, Loading, Notice, PricedAction, Progress, Textarea } from "@/ui";
import { Outlook } from "../suggestions/Outlook";
import { useSettled } from "../suggestions/useSettled";

graphql(`fragment FirstWriting on CaseWriting { status reason planned written dataset { name } }`);

const Writings = graphql(`
  query FirstWritings($name: String!) { dataset(name: $name) { counts { total } writings(first: 1) { nodes { ...FirstWriting } } } }
`);

const Estimate = graphql(`
  query FirstQuestionsEstimate($name: String!, $sources: CaseSourcesInput) {
    agent(name: $name) {
      datasetEstimate(sources: $sources) { likelyUsd atMostUsd ratedDown ratedUp keepWorking cases }
    }
  }
`);

const Generate = graphql(`
  mutation FirstQuestions($agent: ID!, $sources: CaseSourcesInput, $confirmedUsd: Decimal!) {
    datasetGenerate(agent: $agent, sources: $sources, confirmedUsd: $confirmedUsd) { userErrors { code field message } }
  }
`);

/** Offers to write the first questions and follows their writing. Then it shows its children. */
export function FirstQuestions({ agent, children }: { agent: AgentFragment; children: ReactNode }) {
  const { nodes } = agent.datasets;
  const live = useLive(Writings, { name: nodes[0]?.name ?? "" }, { pause: nodes.length !== 1 });
  if (!nodes.length) return <Offer agent={agent} />;
  if (live.loading) return <Loading />;
  const dataset = live.data?.dataset;
  const writing = dataset?.counts.total ? undefined : dataset?.writings.nodes[0];
  const unfinished = writing && writing.status !== "COMPLETED" && writing.status !== "CANCELLED";
  return unfinished ? <Writing writing={writing} /> : children;
}

function Writing({ writing }: { writing: FirstWritingFragment }) {
  if (writing.reason)
    return (
      <Notice tone="warn" title="The writing of questions stopped">
        {writing.reason}{" "}
        {writing.dataset && <Link to={to.dataset(writing.dataset.name)}>Open the dataset</Link>}
      </Notice>
    );
  return (
    <div className="stack tight">
      <p>Writing test questions…</p>
      <Progress label="Questions written" value={writing.written} max={writing.planned} />
    </div>
  );
}

function Offer({ agent }: { agent: AgentFragment }) {
  const [text, setText] = useState("");
  const settled = useSettled(text);
  const topics = settled.split("\n").filter((line) => line.trim());
  const sources = topics.length ? { topics } : null;
  const live = useLive(Estimate, { name: agent.name, sources });
  const generate = useAction(Generate, { inline: true });
  const estimate = live.loading || text !== settled ? null : live.data?.agent?.datasetEstimate;
  return (
    <>
      <Notice title="This agent has no test questions yet">
        A change is proven on questions. Have some written, or{" "}
        <Link to="/datasets">bring your own</Link>.
      </Notice>
      <Textarea
        label="Topics"
        hint="One a line. Leave it empty to write questions from the agent’s conversations."
        value={text}
        onChange={(event) => setText(event.target.value)}
      />
      <Outlook live={live}>
        {estimate && (
          <Facts
            items={{
              "Questions, at most": count(estimate.cases),
              "From rated answers": !sources && count(estimate.ratedDown + estimate.ratedUp),
              "From ordinary runs": !sources && count(estimate.keepWorking),
            }}
          />
        )}
      </Outlook>
      <PricedAction
        estimate={estimate}
        action={generate}
        onConfirm={(confirmedUsd) => generate.run({ agent: agent.id, sources, confirmedUsd })}
      >
        Write questions for me
      </PricedAction>
    </>
  );
}
