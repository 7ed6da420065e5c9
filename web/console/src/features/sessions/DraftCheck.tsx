import { useState } from "react";
import { Link } from "react-router";
import { graphql, useAction, useLive } from "@/api";
import type { DraftCheckedFragment, DraftCheckLevel } from "@/gql/graphql";
import { to } from "@/lib/addresses";
import { plural } from "@/lib/format";
import { Checkbox, Dialog, Disclosure, Notice, PricedAction, Segmented, Status } from "@/ui";
import { useLimit } from "./Limit";
import type { Session } from "./session";

graphql(`
  fragment DraftChecked on DraftCheck {
    id level status reason voided summary draft { id } evalRun { id } comparison { verdict }
  }
`);

const Checks = graphql(`
  query DraftChecks($id: ID!, $draft: ID!, $level: DraftCheckLevel!, $cases: [ID!]) {
    node(id: $id) {
      __typename
      ... on ImprovementSession {
        draftChecks { ...DraftChecked }
        draftCheckPreview(draft: $draft, level: $level, cases: $cases) {
          missingQuestions
          estimate { likelyUsd atMostUsd budgetNote }
          questions { id }
          independentQuestions { id input }
        }
      }
    }
  }
`);

const Check = graphql(`
  mutation SessionDraftCheck($id: ID!, $draft: ID!, $level: DraftCheckLevel!, $cases: [ID!], $confirmedUsd: Decimal!, $budgetUsd: Decimal) {
    sessionDraftCheck(id: $id, draft: $draft, level: $level, cases: $cases, confirmedUsd: $confirmedUsd, budgetUsd: $budgetUsd) {
      userErrors { code field message }
    }
  }
`);

const LEVELS = { CONTEXT: "As if search finds it", SEARCH: "Through the real search" };
const OPTIONS = Object.entries(LEVELS).map(([value, label]) => ({
  value: value as DraftCheckLevel,
  label,
}));

type Props = { session: Session; draft: string; onClose: () => void };

export function DraftCheckDialog({ session, draft, onClose }: Props) {
  const [level, setLevel] = useState<DraftCheckLevel>("CONTEXT");
  const [cases, setCases] = useState<string[] | null>(null);
  const wish = { id: session.id, draft, level, cases };
  const live = useLive(Checks, wish);
  const found = live.data?.node?.__typename === "ImprovementSession" ? live.data.node : null;
  const preview = found?.draftCheckPreview;
  const estimate = live.loading ? null : preview?.estimate;
  const chosen = cases ?? preview?.questions.map((each) => each.id) ?? [];
  const { budgetUsd, field } = useLimit(session)(estimate);
  const check = useAction(Check, { inline: true });
  return (
    <Dialog
      title="Would this draft help?"
      description="Asks independent questions with and without it. It adds no document, and proves no fact."
      onClose={onClose}
    >
      {found?.draftChecks
        .filter((each) => each.draft?.id === draft)
        .map((each) => (
          <Checked key={each.id} check={each} />
        ))}
      <Segmented label="How to check" options={OPTIONS} value={level} onChange={setLevel} />
      {live.error && <Notice tone="warn">{live.error.message}</Notice>}
      {!!preview?.missingQuestions && (
        <Notice tone="warn" title="Not measurable">
          It needs {plural(preview.missingQuestions, "more independent question")} on its topic.
        </Notice>
      )}
      {preview && (
        <Disclosure summary={`${plural(chosen.length, "question")} chosen`}>
          {preview.independentQuestions.map(({ id, input }) => (
            <Checkbox
              key={id}
              label={input}
              checked={chosen.includes(id)}
              onChange={({ target }) =>
                setCases(target.checked ? [...chosen, id] : chosen.filter((each) => each !== id))
              }
            />
          ))}
        </Disclosure>
      )}
      {field}
      <PricedAction
        estimate={estimate}
        action={check}
        onConfirm={(confirmedUsd) => check.run({ ...wish, confirmedUsd, budgetUsd })}
      >
        Check the draft
      </PricedAction>
    </Dialog>
  );
}

function Checked({
  check: { level, status, reason, voided, summary, evalRun, comparison },
}: {
  check: DraftCheckedFragment;
}) {
  return (
    <div className="quote">
      <div className="row">
        {evalRun ? <Link to={to.evalRun(evalRun.id)}>{LEVELS[level]}</Link> : LEVELS[level]}
        <Status value={voided ? "OUT_OF_DATE" : (comparison?.verdict ?? status)} />
      </div>
      <p className="muted">{summary ?? reason}</p>
    </div>
  );
}
