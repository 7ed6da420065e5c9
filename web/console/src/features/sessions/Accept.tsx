import { Rocket } from "lucide-react";
import { useState } from "react";
import { graphql, useAction, useLive } from "@/api";
import type { FinishingFragment } from "@/gql/graphql";
import { plural } from "@/lib/format";
import { Button, Card, Checkbox, Errors, Loaded, Notice, Status } from "@/ui";
import { PublishEffects } from "../agents/PublishEffects";
import { Proposal, ProposalMarks } from "../suggestions/Proposal";
import { Cautions } from "./Attempts";
import { CostPerAnswer, Figures } from "./Figures";
import { useToCurrentStep } from "./following";
import { type Session, selectedAttempt } from "./session";
import { Topics } from "./Topics";

graphql(`
  fragment Finishing on ImprovementSession {
    id canAddSuite
    keepBlocked: finishBlocked { message }
    publishBlocked: finishBlocked(publish: true) { message }
    agent { latestVersion { number } suites { name } publishEffects { ...PublishEffect } }
  }
`);

const Finishing = graphql(
  `query SessionFinishing($id: ID!) { node(id: $id) { __typename ...Finishing } }`,
);

const Finish = graphql(`
  mutation SessionFinish($id: ID!, $publish: Boolean!, $addSuite: Boolean!) {
    sessionFinish(id: $id, publish: $publish, addSuite: $addSuite) { userErrors { code field message } }
  }
`);

export function Accept({ session }: { session: Session }) {
  const live = useLive(Finishing, { id: session.id });
  const attempt = selectedAttempt(session);
  if (!attempt) return null;
  const changes = attempt.changes.filter((each) => each.selected);
  return (
    <>
      <Figures attempt={attempt}>
        <CostPerAnswer attempt={attempt} />
      </Figures>
      <Cautions attempt={attempt} />
      <div className={session.finishedAt ? "stack" : "with-aside"}>
        <div className="stack">
          <Card
            flush
            title={`${plural(changes.length, "change")}, as tested in attempt ${attempt.number}`}
          >
            {changes.map(({ suggestion }, index) => (
              <article key={suggestion.id} className="change stack">
                <div className="row">
                  <h3>
                    {index + 1}. {suggestion.title}
                  </h3>
                  <ProposalMarks suggestion={suggestion} />
                  {suggestion.state !== "WAITING" && <Status value={suggestion.state} />}
                </div>
                <Proposal suggestion={suggestion} />
              </article>
            ))}
          </Card>
          <Topics session={session} />
        </div>
        <div className="session-decision">
          <Loaded live={live}>
            {({ node }) =>
              node?.__typename === "ImprovementSession" &&
              (session.finishedAt ? (
                <Watched suites={node.agent.suites} />
              ) : (
                <Decision finishing={node} better={attempt.verdict === "BETTER"} />
              ))
            }
          </Loaded>
        </div>
      </div>
    </>
  );
}

function Watched({ suites }: { suites: { name: string }[] }) {
  const names = suites.map((each) => each.name).join(", ");
  return (
    <p className="muted">
      {names
        ? `Automatic checks on this agent: ${names}.`
        : "No automatic check watches this agent."}
    </p>
  );
}

function Decision({ finishing, better }: { finishing: FinishingFragment; better: boolean }) {
  const { id, agent, canAddSuite, keepBlocked, publishBlocked } = finishing;
  const [addSuite, setAddSuite] = useState(better);
  const toCurrentStep = useToCurrentStep();
  const finish = useAction(Finish, { inline: true });
  async function decide(publish: boolean) {
    if (await finish.run({ id, publish, addSuite: canAddSuite && addSuite })) toCurrentStep();
  }
  const blocked = keepBlocked ?? publishBlocked;
  const buttons = [
    <Button
      key="publish"
      variant={better ? "primary" : "secondary"}
      icon={Rocket}
      blocked={publishBlocked?.message}
      pending={finish.pending}
      onClick={() => decide(true)}
    >
      Publish version {(agent.latestVersion?.number ?? 0) + 1}
    </Button>,
    <Button
      key="keep"
      variant={better ? "secondary" : "primary"}
      blocked={keepBlocked?.message}
      disabled={finish.pending}
      onClick={() => decide(false)}
    >
      Keep as a draft
    </Button>,
  ];
  return (
    <Card title="If you publish" footer={better ? buttons : buttons.toReversed()}>
      <PublishEffects effects={agent.publishEffects} />
      {canAddSuite && (
        <Checkbox
          label="Check every new version with these questions"
          hint="Adds a suite that runs on each publish and allows no regression. Its runs count towards the budgets."
          checked={addSuite}
          onChange={(event) => setAddSuite(event.target.checked)}
        />
      )}
      {blocked && <Notice tone="warn">{blocked.message}</Notice>}
      <Errors errors={finish.errors.filter((each) => each.message !== blocked?.message)} />
    </Card>
  );
}
