"""A session and its suggestions, as a model is told of them."""

from typing import Any

from models.agents import Agent
from models.sessions import Attempt, ImprovementSession
from models.suggestions import Suggestion
from rules.money import Price, dollars
from rules.permissions import Permission
from rules.sessions import attempts
from rules.sessions.transitions import Step
from rules.values import Text, Value
from services.access.policy import require
from services.gaps.drafts import drafts_by_topic
from services.gaps.topics import facts_of
from services.sessions import cards, money, queries, reports, steps
from services.sessions.attempts import results_of
from services.work.transaction import Tx

NEXT_STEPS = {
    Step.UNDERSTAND: "Write changes to",
    Step.CHANGES: "Test the selected changes to",
    Step.RESULT: "Make another attempt on",
}
MOST_TOPICS = 20


class ById(Value):
    id: Text


def read_session(tx: Tx, asked: ById) -> dict[str, Any]:
    """An improvement session: what it found, the topics that the knowledge base lacks, its
    attempts, and what comes next at what price."""
    session = queries.require_session(tx, asked.id)
    agent = require(tx, Agent, session.agent_id, Permission.VIEW)
    step, blocked = steps.next_step_if_any(tx, session.id, None, ""), steps.blocked(tx, session.id)
    results = results_of(tx, session)
    names = ("status", "step", "reason", "detail", "sorting_problem", "selected_attempt")
    return {name: getattr(session, name) for name in names} | {
        "link": f"/agents/{agent.name}/improve/{session.id}",
        "spent": f"{dollars(money.spent_by(tx, session))} of {dollars(session.budget)}",
        "found": cards.summary_of(cards.counts_of(tx, [session.id])[session.id]),
        "missing_topics": _topics(tx, session),
        "attempts": [_attempt(tx, each, results) for each in queries.attempts_of(tx, session)],
        "questions_graded_unsteadily": len(reports.noise_of(tx, session.id).cases),
        "more_will_hardly_help": attempts.more_will_hardly_help(results),
        "next_step": step and f"{NEXT_STEPS[session.step]} {agent.name}",
        "next_step_costs": step and _in_words(step.price),
        "blocked": blocked and blocked.message,
    }


def describe(suggestion: Suggestion) -> dict[str, Any]:
    before, after = suggestion.change.texts
    names = ("id", "state", "rationale", "dropped_quotes", "unsupported")
    return {name: getattr(suggestion, name) for name in names} | {
        "title": suggestion.change.title,
        "widens_access": suggestion.change.widens,
        "before": before,
        "after": after,
    }


def _in_words(price: Price) -> str:
    return f"about {dollars(price.likely)}, at most {dollars(price.at_most)}"


def _topics(tx: Tx, session: ImprovementSession) -> list[dict[str, Any]]:
    found = cards.topics_by_session(tx, [session.id])[session.id][:MOST_TOPICS]
    ids = [each.topic.id for each in found]
    facts, drafted = facts_of(tx, ids), drafts_by_topic(tx, ids)
    return [
        {
            "title": facts[each.topic.id].title,
            "answers": each.answers,
            "has_draft": each.topic.id in drafted,
            "is_covered": each.topic.document_id is not None,
        }
        for each in found
    ]


def _attempt(tx: Tx, attempt: Attempt, results: list[attempts.Result]) -> dict[str, Any]:
    result = next((each for each in results if each.number == attempt.number), None)
    changes = queries.changes_in(tx, attempt)
    return {
        "number": attempt.number,
        "verdict": attempt.verdict,
        "summary": result and result.text,
        "cautions": attempts.cautions(result, results) if result else [],
        "eval_run": attempt.test_run_id,
        "changes": [describe(each) | {"selected": each.id in attempt.selected} for each in changes],
    }
