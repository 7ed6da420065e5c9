import { ArrowRight, RotateCw } from "lucide-react";
import { useState } from "react";
import { Link } from "react-router";
import { graphql, useLive } from "@/api";
import { to } from "@/lib/addresses";
import { count, money } from "@/lib/format";
import { Button, Card, Dialog, LinkButton, Notice, Stat, Status, Textarea } from "@/ui";
import { AttemptRow, PassRates, SelectAttempt } from "./Attempts";
import { EndSession } from "./Ending";
import { Figures } from "./Figures";
import { useToCurrentStep } from "./following";
import { Glance } from "./Glance";
import { ContinueAction } from "./NextStep";
import { Noise } from "./Noise";
import { type Attempt, missingTopics, REASONS, type Session, selectedAttempt } from "./session";
import { Topics } from "./Topics";

const NoiseQuery = graphql(`
  query SessionNoise($id: ID!) { node(id: $id) { __typename ... on ImprovementSession { noise { ...TestNoise } } } }
`);

export function Result({ session }: { session: Session }) {
  const ended = session.attempts.filter((each) => each.ended);
  const leading = selectedAttempt(session) ?? ended.find((each) => each.isBest) ?? ended.at(-1);
  const node = useLive(NoiseQuery, { id: session.id }).data?.node;
  const noise = node?.__typename === "ImprovementSession" && (
    <Noise noise={node.noise} attempts={ended} />
  );
  const missing = missingTopics(session).length;
  const improved = ended.some((each) => each.verdict === "BETTER");
  return (
    <>
      {!improved && noise}
      <Card
        title={<span className="result-headline">{headline(ended)}</span>}
        description={ended.map((each) => each.summary).join(" ")}
        actions={leading?.verdict && <Status value={leading.verdict} />}
        footer={
          session.step === "RESULT" &&
          session.canSteer && <Options session={session} leading={leading} />
        }
      >
        {leading && session.attempts.length === 1 && <PassRates attempt={leading} />}
        {session.status === "STOPPED" && session.step === "RESULT" && session.reason && (
          <Notice tone="neutral" title={REASONS[session.reason]}>
            {session.detail}{" "}
            {session.dataset && (
              <Link to={to.dataset(session.dataset.name)}>
                Add test questions where the agent answers badly
              </Link>
            )}
          </Notice>
        )}
      </Card>
      {leading && (
        <Figures attempt={leading}>
          {missing > 0 && (
            <Stat
              label="Missing knowledge"
              value={count(missing)}
              hint={<a href="#topics">See the topics</a>}
            />
          )}
        </Figures>
      )}
      {leading?.test?.comparison && <Glance attempt={leading} test={leading.test.id} />}
      {improved && noise}
      {ended.length > 0 && (
        <Card
          flush
          title={ended.length > 1 && session.canSteer ? "Which attempt to keep" : "Attempts"}
          description={`The session has cost ${money(session.spentUsd)}, with the analysis.${ended.length > 1 ? " Each attempt has its own questions, so compare what they changed." : ""}`}
        >
          {ended.map((attempt) => (
            <AttemptRow key={attempt.number} session={session} attempt={attempt} />
          ))}
        </Card>
      )}
      <Topics session={session} />
    </>
  );
}

function headline(ended: Attempt[]) {
  const better = ended.find((each) => each.isBest && each.verdict === "BETTER");
  if (better)
    return `${ended.length > 1 ? `Attempt ${better.number}` : "The changes"} improved the agent`;
  const worse = ended.filter((each) => each.verdict === "WORSE").map((each) => each.number);
  if (worse.length)
    return `No attempt improved the agent, and attempt ${worse.join(" and ")} made it worse`;
  return ended.some((each) => each.test)
    ? "No attempt is proven to improve the agent"
    : "No change was tested";
}

/** One main action: accept, else try again, else draft documents, else end. */
function Options({ session, leading }: { session: Session; leading?: Attempt }) {
  const [trying, setTrying] = useState(false);
  const ready = session.status === "READY";
  const blocked = session.tryAgainBlocked?.message;
  const onlyKnowledge = !ready && blocked && missingTopics(session).length > 0;
  return (
    <>
      {ready && (
        <LinkButton variant="primary" icon={ArrowRight} to="?step=accept">
          Review and accept the changes
        </LinkButton>
      )}
      {onlyKnowledge && (
        <a className="button primary" href="#topics">
          Draft the missing documents
        </a>
      )}
      {!blocked && (
        <Button
          variant={ready ? "secondary" : "primary"}
          icon={RotateCw}
          onClick={() => setTrying(true)}
        >
          Try again
        </Button>
      )}
      {!ready && leading?.selectable && (
        <SelectAttempt session={session} attempt={leading}>
          Keep it anyway
        </SelectAttempt>
      )}
      <EndSession
        session={session}
        variant={!ready && blocked && !onlyKnowledge ? "primary" : "ghost"}
      >
        End without changes
      </EndSession>
      {blocked ? (
        <span className="muted small">No further attempt: {blocked}</span>
      ) : (
        session.moreWillHardlyHelp && (
          <span className="muted small">Another attempt is unlikely to help.</span>
        )
      )}
      {trying && <TryAgain session={session} onClose={() => setTrying(false)} />}
    </>
  );
}

function TryAgain({ session, onClose }: { session: Session; onClose: () => void }) {
  const [note, setNote] = useState("");
  const toCurrentStep = useToCurrentStep();
  return (
    <Dialog
      title="Try again"
      description="The improver writes new changes, and you review them before they are tested."
      onClose={onClose}
    >
      <Textarea
        label="Note for the improver"
        hint="Optional: what to change, or what to keep."
        value={note}
        onChange={(event) => setNote(event.target.value)}
      />
      <ContinueAction session={session} note={note} onStarted={toCurrentStep}>
        Write new changes
      </ContinueAction>
    </Dialog>
  );
}
