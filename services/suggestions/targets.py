"""What a check asks: a dataset as it stands, or a suite's, with its pin and its threshold."""

from dataclasses import dataclass

from sqlmodel import col, select

from models.agents import Agent
from models.evals import EvalRun
from models.suggestions import SuiteBar
from models.suites import Suite
from rules.errors import invalid
from rules.thresholds import Judgement, judge
from services.datasets.catalogue import dataset_for
from services.evals.planning import grading_of
from services.evals.queries import eval_runs_by_id, sides_by_run
from services.suites.catalogue import Basis, basis_of
from services.suites.queries import require_suite
from services.work.transaction import Tx


@dataclass(frozen=True, slots=True)
class Target:
    basis: Basis
    suite: Suite | None = None


@dataclass(frozen=True, slots=True)
class SuiteVerdict:
    """How a suite would have judged. It is none of the suite's runs."""

    suite_name: str
    judgement: Judgement

    @property
    def text(self) -> str:
        verbs = {
            "passes": "would pass",
            "fails": "would fail",
            "inconclusive": "would be inconclusive",
        }
        return (
            f"{self.suite_name} {verbs[self.judgement.outcome]}: {' '.join(self.judgement.reasons)}"
        )


def target_of(tx: Tx, agent: Agent, target_id: str | None, model: str) -> Target:
    """`target_id` is a dataset's or a suite's. Without it, the agent's only dataset is meant."""
    if target_id is None or not target_id.startswith("sui_"):
        dataset = dataset_for(tx, agent, target_id)
        return Target(Basis(dataset, dataset.version, grading_of(dataset, model)))
    suite = require_suite(tx, target_id)
    if suite.agent_id != agent.id:
        raise invalid(f"The suite '{suite.name}' is for another agent.", "suite")
    return Target(basis_of(tx, suite, model), suite)


def note_suite(tx: Tx, run: EvalRun, suite: Suite | None) -> None:
    if suite:
        tx.add(
            SuiteBar(eval_run_id=run.id, suite_name=suite.name, threshold=suite.settings.threshold)
        )


def suite_verdicts(tx: Tx, eval_run_ids: list[str]) -> dict[str, SuiteVerdict]:
    runs = eval_runs_by_id(tx, eval_run_ids)
    bars = tx.db.exec(select(SuiteBar).where(col(SuiteBar.eval_run_id).in_(runs))).all()
    sides = sides_by_run(tx, [bar.eval_run_id for bar in bars])
    found = {}
    for bar in bars:
        comparison, summary = runs[bar.eval_run_id].comparison, sides[bar.eval_run_id][-1].summary
        if comparison and summary:
            found[bar.eval_run_id] = SuiteVerdict(
                bar.suite_name, judge(bar.threshold, summary, comparison)
            )
    return found
