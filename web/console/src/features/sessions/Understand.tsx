import {
  BookCheck,
  BookDashed,
  CircleCheck,
  CircleHelp,
  type LucideIcon,
  ThumbsDown,
  ThumbsUp,
  Wrench,
} from "lucide-react";
import { Link } from "react-router";
import { graphql, useLive } from "@/api";
import type { AnswerCardFragment, AnswerCause } from "@/gql/graphql";
import { to } from "@/lib/addresses";
import { day, plural } from "@/lib/format";
import {
  Badge,
  Card,
  Empty,
  Loaded,
  Notice,
  Pager,
  Segmented,
  SplitBar,
  type Tone,
  usePaging,
  useParam,
} from "@/ui";
import { Expandable } from "../suggestions/Expandable";
import { Answer } from "./Answer";
import { isWorking, type Session } from "./session";
import { Topics } from "./Topics";
import { Working } from "./Working";

graphql(`
  fragment AnswerCard on AnswerCard {
    id question cause coveredAt
    topic { title }
    document { name }
    answers { isTestQuestion question answer comments rating why run { id } grades { ...AnswerGrade } }
  }
`);

const Understanding = graphql(`
  query Understanding($id: ID!, $cause: AnswerCause, $first: Int, $after: String) {
    node(id: $id) {
      __typename
      ... on ImprovementSession {
        understanding {
          problem summary agentFault missingKnowledge covered noProblem unclassified
          cards(cause: $cause, first: $first, after: $after) {
            totalCount
            pageInfo { hasNextPage endCursor }
            nodes { ...AnswerCard }
          }
        }
      }
    }
  }
`);

const CAUSES = {
  AGENT_FAULT: { field: "agentFault", label: "To fix in the agent", tone: "info", icon: Wrench },
  MISSING_KNOWLEDGE: {
    field: "missingKnowledge",
    label: "Missing knowledge",
    tone: "warn",
    icon: BookDashed,
  },
  COVERED: {
    field: "covered",
    label: "Already in the knowledge base",
    tone: "good",
    icon: BookCheck,
  },
  UNCLASSIFIED: { field: "unclassified", label: "Unclassified", tone: "neutral", icon: CircleHelp },
  NO_PROBLEM: { field: "noProblem", label: "No problem to fix", tone: "good", icon: CircleCheck },
} as const satisfies Record<
  AnswerCause,
  { field: string; label: string; tone: Tone; icon: LucideIcon }
>;

export function Understand({ session }: { session: Session }) {
  if (session.step !== "UNDERSTAND" || !isWorking(session)) return <Causes session={session} />;
  const run = session.trainingRun;
  if (!run || run.status === "COMPLETED") return <Working title="Sorting the answers by cause" />;
  return (
    <Working title="Asking training questions" done={run.triesDone} total={run.triesPlanned} />
  );
}

function Causes({ session }: { session: Session }) {
  const [filter, setFilter] = useParam("cause", "all");
  const causes = Object.keys(CAUSES) as AnswerCause[];
  const cause = causes.find((each) => each.toLowerCase() === filter) ?? null;
  const paging = usePaging(cause, 10);
  const live = useLive(Understanding, { id: session.id, cause, ...paging.variables });
  return (
    <Loaded live={live}>
      {({ node }) => {
        if (node?.__typename !== "ImprovementSession") return null;
        const { summary, problem, cards, ...counts } = node.understanding;
        const found = causes.filter((each) => counts[CAUSES[each].field] > 0);
        const filters = found.map((each) => ({
          value: each.toLowerCase(),
          label: CAUSES[each].label,
        }));
        return (
          <>
            <Card title="What went wrong" description={summary}>
              {problem && (
                <Notice tone="warn" title="The answers could not all be sorted">
                  {problem}
                </Notice>
              )}
              <SplitBar
                parts={found.map((each) => {
                  const { label, field, tone } = CAUSES[each];
                  return { label, value: counts[field], colour: each === "COVERED" ? "two" : tone };
                })}
              />
            </Card>
            {session.nextStepBlocked?.reason === "NOTHING_TO_LEARN" && <Topics session={session} />}
            <Card
              flush
              title="Examples"
              actions={
                found.length > 1 && (
                  <Segmented
                    label="Cause"
                    value={filter}
                    onChange={setFilter}
                    options={[{ value: "all", label: "All" }, ...filters]}
                  />
                )
              }
            >
              {cards.nodes.map((card) => (
                <Example key={card.id} card={card} />
              ))}
              {!cards.totalCount && (
                <Empty title="No answers to show">
                  Rated conversations and failed test questions appear here.
                </Empty>
              )}
              <Pager paging={paging} of={cards} />
            </Card>
          </>
        );
      }}
    </Loaded>
  );
}

function Example({
  card: { question, cause, topic, document, coveredAt, answers },
}: {
  card: AnswerCardFragment;
}) {
  const { label, tone, icon } = CAUSES[cause];
  return (
    <Expandable
      summary={
        <>
          <span className="grow clamp">
            {topic && <span className="strong">{topic.title}: </span>}
            {question}
          </span>
          {answers.length > 1 && (
            <span className="muted small">{plural(answers.length, "answer")}</span>
          )}
          <Badge tone={tone} icon={icon}>
            {label}
          </Badge>
        </>
      }
    >
      {document && (
        <Notice tone="good">
          Covered by {document.name}
          {coveredAt && `, added on ${day(coveredAt)}`}.
        </Notice>
      )}
      {answers.map((each, index) => {
        const source = each.isTestQuestion ? "Test question" : "Conversation";
        return (
          <div key={index} className="stack tight">
            <div className="row small">
              {each.run ? <Link to={to.run(each.run.id)}>{source}</Link> : source}
              {each.rating === "DOWN" && (
                <Badge tone="bad" icon={ThumbsDown}>
                  Rated down
                </Badge>
              )}
              {each.rating === "UP" && (
                <Badge tone="good" icon={ThumbsUp}>
                  Rated up
                </Badge>
              )}
            </div>
            {each.question !== question && <p className="prewrap">{each.question}</p>}
            <Answer text={each.answer} grades={each.grades} />
            {each.comments.map((comment) => (
              <blockquote key={comment} className="quote prewrap">
                “{comment}”
              </blockquote>
            ))}
            {each.why && <p className="muted">Why it counts: {each.why}</p>}
          </div>
        );
      })}
    </Expandable>
  );
}
