"""An improvement session: its progress, its halts and its result."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from cli.output import Terminal, err, json_usd, out
from cli.views.comparisons import Compared, compared_in, describe_comparison, show_comparison
from cli.views.gaps import describe_topics, show_topics
from cli.views.requests import Report, describe_report, report_of, show_findings
from cli.views.suggestions import show_card
from cli.working import Step as Progress
from models.agents import Agent
from models.evals import EvalRun
from models.sessions import ImprovementSession
from models.suggestions import HelperRequest, Stage, SuggestionState
from rules.comparison import Verdict
from rules.gaps import Cause
from rules.money import dollars
from rules.sessions import attempts
from rules.sessions.transitions import Status, Step
from services.access.policy import visible
from services.evals.queries import require_eval_run
from services.sessions import cards, money, steps
from services.sessions.attempts import results_of
from services.sessions.progress import work_of
from services.sessions.queries import attempt_of, require_session
from services.suggestions.queries import require_request
from services.work.transaction import Tx


@dataclass(frozen=True, slots=True)
class Understood:
    counts: Counter[Cause | None]
    problem: str | None
    topics: list[dict[str, Any]]


@dataclass(frozen=True, slots=True)
class SessionReport:
    session: ImprovementSession
    agent: Agent
    changes: Report | None
    compared: Compared | None
    selected: list[str]
    results: list[attempts.Result]
    blocked: steps.Blocked | None
    cost: int
    understood: Understood


def progress_of(tx: Tx, session_id: str) -> Progress:
    session = require_session(tx, session_id)
    work, cost = work_of(tx, session), money.spent_by(tx, session)
    if session.step is Step.UNDERSTAND:
        counts = cards.counts_of(tx, [session.id])[session.id]
        if counts:
            return Progress("Sorting answers", counts.total() - counts[None], counts.total(), cost)
    if isinstance(work, HelperRequest):
        if work.stage is Stage.READING:
            return Progress("Writing changes", work.steps_done, work.steps_planned, cost)
        work = require_eval_run(tx, work.training_run_id or "")
    if not isinstance(work, EvalRun):
        return Progress(
            "Understanding" if session.step is Step.UNDERSTAND else "Writing changes", 0, 0, cost
        )
    title = "Asking training questions" if work.side_count == 1 else "Testing on held-out questions"
    return Progress(title, work.tries_done, work.tries_planned, cost)


def show_halt(tx: Tx, session: ImprovementSession, briefly: bool) -> None:
    if session.step is Step.UNDERSTAND and not briefly and not steps.blocked(tx, session.id):
        _show_understood(_understood(tx, session), err)
    if session.step is Step.CHANGES and not briefly:
        attempt = attempt_of(tx, session)
        for card in report_of(tx, require_request(tx, attempt.request_id or "")).cards:
            if card.suggestion.id in attempt.selected:
                show_card(card, err)


def report_on(tx: Tx, session_id: str) -> SessionReport:
    session = require_session(tx, session_id)
    attempt = attempt_of(tx, session, session.selected_attempt)
    return SessionReport(
        session,
        visible(tx, Agent, [session.agent_id])[session.agent_id],
        report_of(tx, require_request(tx, attempt.request_id)) if attempt.request_id else None,
        compared_in(tx, attempt.test_run_id) if attempt.test_run_id else None,
        attempt.selected,
        results_of(tx, session),
        steps.blocked(tx, session.id),
        money.spent_by(tx, session),
        _understood(tx, session),
    )


def describe_session(report: SessionReport) -> dict[str, Any]:
    session = report.session
    changes = (
        describe_report(report.changes) if report.changes else {"suggestions": [], "refused": []}
    )
    return changes | {
        "session": {
            name: getattr(session, name) for name in ("id", "status", "step", "reason", "attempt")
        },
        "understanding": {cause.value: report.understood.counts[cause] for cause in Cause}
        | {"problem": report.understood.problem},
        "topics": report.understood.topics,
        "blocked": report.blocked,
        "comparison": describe_comparison(report.compared) if report.compared else None,
        "cost_usd": json_usd(report.cost),
    }


def show_session(report: SessionReport) -> None:
    name = report.agent.name
    _show_understood(report.understood, out)
    if report.changes and report.session.step is not Step.CHANGES:
        show_findings(report.changes)
    if report.compared:
        show_comparison(report.compared)
    for result in report.results if len(report.results) > 1 else ():
        out.say(result.text)
    out.say(f"\nCost: {dollars(report.cost)}")
    if report.session.status is Status.WAITING:
        out.say(
            report.blocked.message
            if report.blocked
            else f"It waits. To go on: redraft improve {name}"
        )
    elif report.compared:
        _show_next_steps(report, report.compared.comparison.verdict is Verdict.BETTER)
    if report.session.status is Status.STOPPED and not report.blocked:
        hint = " It will hardly help." if attempts.more_will_hardly_help(report.results) else ""
        out.say("\nFor another attempt: ", (f"redraft improve {name} --try-again", "bold"), hint)


def _understood(tx: Tx, session: ImprovementSession) -> Understood:
    missing = [each.topic for each in cards.topics_by_session(tx, [session.id])[session.id]]
    counts = cards.counts_of(tx, [session.id])[session.id]
    return Understood(counts, session.sorting_problem, describe_topics(tx, missing))


def _show_understood(understood: Understood, to: Terminal) -> None:
    to.say(f"\n{cards.summary_of(understood.counts)}")
    if understood.problem:
        to.say((understood.problem, "yellow"))
    if understood.topics:
        to.say("\nMissing from the knowledge base:")
        show_topics(understood.topics, to)


def _show_next_steps(report: SessionReport, better: bool) -> None:
    undecided = (SuggestionState.PROPOSED, SuggestionState.WAITING)
    shown = (card.suggestion for card in report.changes.cards) if report.changes else ()
    left = [each.id for each in shown if each.id in report.selected and each.state in undecided]
    whole = len(left) == len(report.selected)
    opening = "Nothing was accepted. To take these changes" if whole else "To take the others"
    out.say(f"\n{opening}{'' if better else ' anyway'}:")
    accepting = [f"suggestion accept {suggestion_id}" for suggestion_id in left]
    for command in (*accepting, f"agent publish {report.agent.name}", "pull"):
        out.say((f"  redraft {command}", "bold"))
