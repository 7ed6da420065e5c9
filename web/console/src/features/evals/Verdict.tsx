import { graphql } from "@/api";
import type { VerdictFragment as Comparison, PassRateFragment } from "@/gql/graphql";
import { count, percent, plural, points } from "@/lib/format";
import {
  Card,
  Disclosure,
  Facts,
  Notice,
  type Part,
  Progress,
  SplitBar,
  Stat,
  Stats,
  Status,
} from "@/ui";
import "./evals.css";

graphql(`
  fragment PassRate on Rate { passed failed undecided share interval }
`);

graphql(`
  fragment Verdict on Comparison {
    verdict summary cases pValue undecided unreviewed harmMeasured moreQuestions
    confirmedFixes confirmedRegressions unconfirmedFixes unconfirmedRegressions
    noiseRegressions brokenMustPass
    baseline { ...PassRate }
    candidate { ...PassRate }
    change { value low high }
  }
`);

type Props = { comparison: Comparison; baseline?: string; candidate?: string };

/** A verdict with everything that stands beside it. `baseline` and `candidate` name the sides. */
export function Verdict({ comparison, baseline = "Before", candidate = "After" }: Props) {
  const { change } = comparison;
  return (
    <>
      <Card
        title={comparison.summary}
        description={`${candidate} against ${baseline}`}
        actions={<Status value={comparison.verdict} />}
      >
        <Outcomes comparison={comparison} />
        <Cautions comparison={comparison} />
        <Certainty comparison={comparison} />
      </Card>
      <Stats>
        <RateStat label={baseline} rate={comparison.baseline} colour="neutral" />
        <RateStat label={candidate} rate={comparison.candidate} />
        {change && (
          <Stat
            label="Change"
            value={points(change.value)}
            hint={`95% interval: ${signed(change.low)} to ${signed(change.high)}`}
          >
            <Interval {...change} />
          </Stat>
        )}
      </Stats>
    </>
  );
}

export function RateStat({
  label,
  rate,
  colour,
}: {
  label: string;
  rate: PassRateFragment;
  colour?: "neutral";
}) {
  const decided = rate.passed + rate.failed;
  const undecided = rate.undecided ? `, ${count(rate.undecided)} undecided` : "";
  return (
    <Stat
      label={label}
      value={percent(rate.share)}
      hint={`${count(rate.passed)} of ${count(decided)} passed${undecided}`}
    >
      <Progress label={`Passed: ${label}`} value={rate.passed} max={decided} colour={colour} />
    </Stat>
  );
}

const signed = (change: number) => points(change).split(" ")[0];

/** The change and its interval on an axis whose middle is no change. */
function Interval({ value, low, high }: NonNullable<Comparison["change"]>) {
  const reach = Math.max(Math.abs(low), Math.abs(high), 0.1) * 1.1;
  const at = (change: number) => 50 + (change / reach) * 50;
  return (
    <div className="evals-interval" aria-hidden>
      <i className="zero" />
      <i className="range" style={{ left: `${at(low)}%`, width: `${at(high) - at(low)}%` }} />
      <i className="value" style={{ left: `${at(value)}%` }} />
    </div>
  );
}

function Outcomes({ comparison }: Props) {
  const { cases, confirmedFixes, confirmedRegressions, undecided } = comparison;
  const unconfirmed = comparison.unconfirmedFixes + comparison.unconfirmedRegressions;
  const unchanged = cases - confirmedFixes - confirmedRegressions - unconfirmed - undecided;
  const others: Part[] = [
    { label: "Unconfirmed", value: unconfirmed, colour: "warn" },
    { label: "Undecided", value: undecided, colour: "two" },
    { label: "Unchanged", value: unchanged, colour: "neutral" },
  ];
  return (
    <SplitBar
      parts={[
        { label: "Fixed", value: confirmedFixes, colour: "good" },
        { label: "Broken", value: confirmedRegressions, colour: "bad" },
        ...others.filter((each) => each.value > 0),
      ]}
    />
  );
}

function Cautions({ comparison }: Props) {
  const { brokenMustPass, harmMeasured, unreviewed, moreQuestions } = comparison;
  return (
    <>
      {brokenMustPass.length > 0 && (
        <Notice tone="bad" title={`${plural(brokenMustPass.length, "must-pass case")} broke`}>
          <p className="clamp">{brokenMustPass.join(", ")}</p>
        </Notice>
      )}
      {!harmMeasured && (
        <Notice tone="warn" title="Harm was not measured">
          These cases were made from failures. Add keep-working cases to see what a change breaks.
        </Notice>
      )}
      {!!moreQuestions && (
        <Notice>
          About {plural(moreQuestions, "more question")} would settle it, if they go as these did.
        </Notice>
      )}
      {unreviewed > 0 && (
        <p className="muted">
          No person has looked at {count(unreviewed)} of the {plural(comparison.cases, "case")}.
        </p>
      )}
    </>
  );
}

function Certainty({ comparison }: Props) {
  const { pValue, baseline, candidate } = comparison;
  const range = (rate: PassRateFragment) => rate.interval?.map(percent).join(" to ");
  return (
    <Disclosure summary="How sure is this?">
      <Facts
        items={{
          "p-value": pValue < 0.001 ? "<0.001" : pValue.toFixed(3),
          "Before, 95% interval": range(baseline),
          "After, 95% interval": range(candidate),
          "Unconfirmed fixes": count(comparison.unconfirmedFixes),
          "Unconfirmed breaks": count(comparison.unconfirmedRegressions),
          "Breaks from noise alone": `about ${comparison.noiseRegressions.toFixed(1)}`,
        }}
      />
      <p className="muted small">
        A case whose first answers differ is asked twice more on both sides, and is confirmed if all
        three tries agree. A verdict needs a p-value of at most 0.05 in a paired test over those
        tries. The intervals use first tries only, so the change's can include zero beside a
        verdict.
      </p>
    </Disclosure>
  );
}
