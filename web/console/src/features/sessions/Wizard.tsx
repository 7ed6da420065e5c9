import { ArrowRight } from "lucide-react";
import type { ComponentType } from "react";
import { Link, Navigate, useParams, useSearchParams } from "react-router";
import { graphql, useLive } from "@/api";
import type { SessionExpense, SessionStep } from "@/gql/graphql";
import { to } from "@/lib/addresses";
import { money } from "@/lib/format";
import { LinkButton, Loaded, NotFound, Page, Status, Time } from "@/ui";
import { Accept } from "./Accept";
import { Changes } from "./Changes";
import { Ending, EndSession } from "./Ending";
import { NextStep } from "./NextStep";
import { Result } from "./Result";
import { Retry } from "./Retry";
import { opens, Stepper } from "./Stepper";
import { isBroken, type Session, STEPS, standing, stateOf } from "./session";
import { Testing } from "./Testing";
import { Understand } from "./Understand";
import "./sessions.css";

const WizardQuery = graphql(
  `query Wizard($id: ID!) { node(id: $id) { __typename ...WizardSession } }`,
);

const SCREENS: Record<SessionStep, ComponentType<{ session: Session }>> = {
  UNDERSTAND: Understand,
  CHANGES: Changes,
  TEST: Testing,
  RESULT: Result,
  ACCEPT: Accept,
};

const FORMER_STEPS = new Map([
  ["testSet", "understand"],
  ["today", "test"],
]);

export default function Wizard() {
  const { session: id = "" } = useParams();
  const live = useLive(WizardQuery, { id });
  return (
    <Loaded live={live}>
      {({ node }) =>
        node?.__typename === "ImprovementSession" ? (
          <Steps key={node.id} session={node} />
        ) : (
          <NotFound what="session" />
        )
      }
    </Loaded>
  );
}

function Steps({ session }: { session: Session }) {
  const asked = useSearchParams()[0].get("step") ?? "";
  if (FORMER_STEPS.has(asked)) return <Navigate replace to={`?step=${FORMER_STEPS.get(asked)}`} />;
  const shown =
    STEPS.find((each) => each === asked.toUpperCase() && opens(stateOf(session, each))) ??
    session.step;
  const away = shown !== session.step && !(shown === "ACCEPT" && session.status === "READY");
  const Screen = SCREENS[shown];
  const { name } = session.agent;
  return (
    <Page
      title={`Improve ${name}`}
      crumbs={[
        { to: "/agents", label: "Agents" },
        { to: to.agent(name, "evals"), label: name },
      ]}
      badges={
        <span role="status">
          <Status value={session.status}>{standing(session)}</Status>
        </span>
      }
      description={<Summary session={session} />}
      actions={
        <>
          {away && (
            <LinkButton icon={ArrowRight} to={{ search: "" }}>
              Go to the current step
            </LinkButton>
          )}
          {!session.finishedAt && (shown !== "RESULT" || away) && (
            <EndSession session={session} variant="secondary" />
          )}
        </>
      }
    >
      <Stepper session={session} shown={shown} />
      {session.finishedAt && !away && <Ending session={session} />}
      {isBroken(session) && <Retry session={session} />}
      <Screen session={session} />
      <Confirmed session={session} step={shown} />
      {session.status === "WAITING" && !away && <NextStep key={session.step} session={session} />}
    </Page>
  );
}

function Summary({ session: { spentUsd, budgetUsd, dataset, attempts } }: { session: Session }) {
  return (
    <>
      {money(spentUsd)} of {money(budgetUsd)} spent · Attempt {attempts.length}
      {dataset && (
        <>
          {" "}
          · Questions from <Link to={to.dataset(dataset.name)}>{dataset.name}</Link>
        </>
      )}
    </>
  );
}

function Confirmed({ session, step }: { session: Session; step: SessionStep | SessionExpense }) {
  const charge = session.charges.findLast((each) => each.expense === step);
  if (!charge?.confirmedBy) return null;
  return (
    <p className="muted small">
      {charge.confirmedBy.name} started this step <Time at={charge.createdAt} />.
    </p>
  );
}
