import { Link } from "react-router";
import { graphql, useAction, useLive } from "@/api";
import type { AgentFragment, DraftTestedFragment } from "@/gql/graphql";
import { to } from "@/lib/addresses";
import { plural } from "@/lib/format";
import { Disclosure, FormDialog, Loaded, Notice, type Tone } from "@/ui";
import { countOf } from "./agent";
import { useHasEdits } from "./build/edits";
import { PublishEffects } from "./PublishEffects";
import { SpecDiff } from "./SpecDiff";

graphql(
  `fragment DraftTested on DraftTest { state summary evalRun { id comparison { verdict } } }`,
);

const Outlook = graphql(`
  query PublishOutlook($name: String!) {
    agent(name: $name) { draftTest { ...DraftTested } publishEffects { ...PublishEffect } }
  }
`);

const Publish = graphql(`
  mutation AgentPublish($id: ID!) { agentPublish(id: $id) { userErrors { code field message } } }
`);

export function PublishDialog({ agent, onClose }: { agent: AgentFragment; onClose: () => void }) {
  const { id, name, latestVersion } = agent;
  const number = (latestVersion?.number ?? 0) + 1;
  const live = useLive(Outlook, { name });
  const publish = useAction(Publish, { inline: true, done: `Version ${number} is published` });
  const unsaved = useHasEdits(id);
  const waiting = countOf(agent, "waiting");
  return (
    <FormDialog
      size="wide"
      title={`Publish ${name}`}
      description="A version never changes once it is published."
      submit={`Publish version ${number}`}
      action={publish}
      onSubmit={() => publish.run({ id })}
      onClose={onClose}
    >
      {unsaved && (
        <Notice tone="warn">Your unsaved changes under Build are not part of this version.</Notice>
      )}
      <Loaded live={live}>
        {({ agent: found }) =>
          found && (
            <>
              {latestVersion && <DraftTest test={found.draftTest} />}
              <div className="stack tight">
                <h3>Environments</h3>
                <PublishEffects effects={found.publishEffects} />
              </div>
            </>
          )
        }
      </Loaded>
      {waiting > 0 && (
        <p className="muted">Publishing closes {plural(waiting, "waiting suggestion")}.</p>
      )}
      {latestVersion && (
        <Disclosure summary={`What changes from v${latestVersion.number}`}>
          <SpecDiff name={name} from={latestVersion.number} to={null} />
        </Disclosure>
      )}
    </FormDialog>
  );
}

const TONES: Record<string, Tone> = { BETTER: "good", NO_DIFFERENCE: "neutral", WORSE: "bad" };

export function DraftTest({ test: { state, summary, evalRun } }: { test: DraftTestedFragment }) {
  const tone = (state === "TESTED" && TONES[evalRun?.comparison?.verdict ?? ""]) || "warn";
  return (
    <Notice tone={tone}>
      {summary} {evalRun && <Link to={to.evalRun(evalRun.id)}>Open the test</Link>}
    </Notice>
  );
}
