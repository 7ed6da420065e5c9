"""How often a simulated change is called better, by Redraft and by three simpler rules.

Run: python benchmarks/verdicts.py [--trials N] [--seed N] [--json]
"""

import argparse
import json
import sys
from collections import Counter
from math import comb
from random import Random
from typing import Any, NamedTuple

from rules.comparison import Verdict
from rules.pairs import CONFIRMING_TRIES, Pair, first_tries_differ
from rules.scores import TryStatus
from rules.verdict import compare

RULES = {
    "higher_rate": "Higher pass rate wins",
    "any_fix": "Any confirmed fix and no confirmed regression",
    "mcnemar": "McNemar on one try",
    "redraft": "Redraft",
}


class Scenario(NamedTuple):
    name: str
    cases: int
    lifted: float
    """The share of cases that the change lifts to a pass chance of 0.98."""
    steady: bool
    target: float
    """A ceiling for a placebo, a floor for a gain."""

    def met_by(self, called_better: float) -> bool:
        return called_better >= self.target if self.lifted else called_better <= self.target


SCENARIOS = (
    Scenario("Placebo, 30", 30, 0, False, 0.05),
    Scenario("Placebo, steady, 30", 30, 0, True, 0.05),
    Scenario("Placebo, 100", 100, 0, False, 0.06),
    Scenario("+10 points, 30", 30, 0.25, False, 0.35),
    Scenario("+20 points, 30", 30, 0.5, False, 0.80),
    Scenario("+20 points, steady, 100", 100, 0.5, True, 0.97),
)


def simulate(scenario: Scenario, trials: int, seed: int) -> dict[str, float]:
    """For each rule, the share of trials in which it called the change better."""
    random = Random(f"{seed}:{scenario.name}")
    calls: Counter[str] = Counter()
    for _ in range(trials):
        pairs = [_ask(str(case), scenario, random) for case in range(scenario.cases)]
        calls.update(rule for rule, better in _called_better(pairs).items() if better)
    return {rule: calls[rule] / trials for rule in RULES}


def _ask(case: str, scenario: Scenario, random: Random) -> Pair:
    kind = random.random()
    before = 0.98 if kind < 0.45 else 0.02 if kind < 0.70 else random.random()
    after = max(before, 0.98) if random.random() < scenario.lifted else before

    def answer(chance: float) -> TryStatus:
        return TryStatus.PASSED if random.random() < chance else TryStatus.FAILED

    baseline, candidate = [answer(before)], [answer(after)]
    if first_tries_differ(baseline[0], candidate[0]):
        for _ in range(CONFIRMING_TRIES):
            baseline.append(baseline[0] if scenario.steady else answer(before))
            candidate.append(candidate[0] if scenario.steady else answer(after))
    return Pair(case, tuple(baseline), tuple(candidate))


def _called_better(pairs: list[Pair]) -> dict[str, bool]:
    result = compare(pairs)
    gained = result.confirmed_fixes + result.unconfirmed_fixes
    differing = gained + result.confirmed_regressions + result.unconfirmed_regressions
    one_sided_p = sum(comb(differing, k) for k in range(gained, differing + 1)) / 2**differing
    return {
        "higher_rate": result.candidate.passed > result.baseline.passed,
        "any_fix": result.confirmed_fixes > 0 and not result.confirmed_regressions,
        "mcnemar": one_sided_p <= 0.05,
        "redraft": result.verdict is Verdict.BETTER,
    }


def _row(scenario: Scenario, trials: int, seed: int) -> dict[str, Any]:
    shares = simulate(scenario, trials, seed)
    target = f"at {'least' if scenario.lifted else 'most'} {scenario.target:.0%}"
    met = scenario.met_by(shares["redraft"])
    return {"change": scenario.name, **shares, "target": target, "met": met}


def _table(rows: list[dict[str, Any]]) -> str:
    lines = [["Change, held-out cases", *RULES.values(), "Target"], ["---"] * (len(RULES) + 2)]
    for row in rows:
        result = f"{row['target']}: {'met' if row['met'] else 'missed'}"
        lines.append([row["change"], *(f"{row[rule]:.1%}" for rule in RULES), result])
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=10_000, help="comparisons per row")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    if options.trials < 1:
        parser.error("--trials must be at least 1")
    rows = [_row(scenario, options.trials, options.seed) for scenario in SCENARIOS]
    report = {"trials": options.trials, "seed": options.seed, "rows": rows}
    print(json.dumps(report, indent=2) if options.json else _table(rows))
    return 0 if all(row["met"] for row in rows) else 1


if __name__ == "__main__":
    sys.exit(main())
