"""The job in which the improver reads the evidence and its proposals are stored."""

import asyncio

from llm.helpers import improver
from models.agents import Agent
from models.spending import Purpose
from models.suggestions import HelperRequest, Stage, Suggestion, SuggestionState
from rules.anchoring import Unusable, follow
from rules.errors import Refusal
from rules.evidence import RefusedIdea
from rules.progress import WorkStatus
from rules.redaction import redact
from services.access.policy import require
from services.evals import lifecycle
from services.spending.caps import Account
from services.spending.helper_calls import forget_calls, helper_session
from services.spending.profiles import Model, load_model
from services.suggestions import panel, training
from services.suggestions.checks import plan_check
from services.suggestions.evidence import Item, has_problems, labelled
from services.suggestions.proposals import dismissed, refusal_of, store_proposal
from services.suggestions.queries import IMPROVE
from services.suggestions.requests import set_status
from services.suggestions.sources import record_sources, sources_of
from services.work.execution import Work
from services.work.transaction import Tx

SECONDS_BETWEEN_REPORTS = 0.5
NOTHING_APPLIED = "Nothing in the evidence led to a change."


async def run_improver(work: Work) -> None:
    request, brief, model = await work.write(_begin, work.subject_id)
    if not brief.evidence:
        await work.finish(_end_without_evidence, request.id)
        return
    account = Account(
        request.organisation_id, request.agent_id, Purpose.IMPROVEMENT, request.id, request.id
    )
    steps: list[tuple[int, int]] = []
    reporting = asyncio.create_task(_report_progress(work, steps))
    try:
        async with helper_session(work, account, model) as ask:
            result = await improver.improve(brief, ask, lambda *step: steps.append(step))
    finally:
        reporting.cancel()
        await asyncio.gather(reporting, return_exceptions=True)
    await work.finish(_store_result, request.id, result)


def _begin(tx: Tx, request_id: str) -> tuple[HelperRequest, improver.Brief, Model]:
    request = tx.db.get_one(HelperRequest, request_id)
    agent = require(tx, Agent, request.agent_id, *IMPROVE)
    model = load_model(tx, request.model)
    if request.training_run_id and not request.answers_read:
        _add_training_failures(tx, request, agent)
    read = sources_of(tx, request.id)
    evidence = [item.evidence for item in read] if has_problems(read) else []
    request.answers_read = len(evidence)
    set_status(tx, request, WorkStatus.RUNNING)
    brief = improver.Brief(
        request.base.instructions,
        evidence,
        model.context_tokens,
        request.statistics,
        dismissed(tx, agent),
        request.guidance,
    )
    return request, brief, model


def _add_training_failures(tx: Tx, request: HelperRequest, agent: Agent) -> None:
    graded = training.graded_answers(tx, agent, request.base)
    request.statistics = training.statistics(graded)
    fresh = training.failures(tx, [g for g in graded if g.eval_run_id == request.training_run_id])
    request.answers_available += len(fresh)
    record_sources(tx, request.id, labelled([*sources_of(tx, request.id), *fresh]))


async def _report_progress(work: Work, steps: list[tuple[int, int]]) -> None:
    def note(tx: Tx, step: tuple[int, int]) -> None:
        request = tx.db.get_one(HelperRequest, work.subject_id)
        request.steps_done, request.steps_planned = step
        tx.emit(request.agent_id, "request.progress", request.id)

    while True:
        await asyncio.sleep(SECONDS_BETWEEN_REPORTS)
        if steps:
            latest = steps[-1]
            steps.clear()
            await work.write(note, latest)


def _end_without_evidence(tx: Tx, request_id: str) -> None:
    request = tx.db.get_one(HelperRequest, request_id)
    request.summary = "No answer was rated down or failed, so there was nothing to learn from."
    set_status(tx, request, WorkStatus.COMPLETED)


def _store_result(tx: Tx, request_id: str, result: improver.Improvement) -> None:
    request = tx.db.get_one(HelperRequest, request_id)
    agent = require(tx, Agent, request.agent_id, *IMPROVE)
    panel.archive(tx, panel.waiting_suggestions(tx, agent), SuggestionState.REPLACED)
    stored, refused = _store_proposals(tx, request, agent, result, sources_of(tx, request.id))
    request.refused = (*result.refused, *refused)
    request.proposed, request.stored = len(stored) + len(request.refused), len(stored)
    request.answers_shortened = result.shortened
    request.summary = redact(result.summary) if stored else NOTHING_APPLIED
    forget_calls(tx, request.id)
    if stored and request.then_check:
        _start_check(tx, request)
    else:
        set_status(tx, request, WorkStatus.COMPLETED)


def _store_proposals(
    tx: Tx, request: HelperRequest, agent: Agent, result: improver.Improvement, read: list[Item]
) -> tuple[list[Suggestion], list[RefusedIdea]]:
    """They are anchored in the draft that was read, and then follow it to where it is now."""
    base = request.base.instructions
    stored, refused = [], []
    for proposal in result.proposals:
        try:
            stored.append(store_proposal(tx, agent, base, proposal, read, request.id))
        except Unusable as problem:
            refused.append(refusal_of(agent, proposal, problem))
    if agent.draft.instructions != base:
        panel.move_anchors(stored, follow(base, agent.draft.instructions, panel.anchors_of(stored)))
    return stored, refused


def _start_check(tx: Tx, request: HelperRequest) -> None:
    try:
        plan = plan_check(tx, request.agent_id, request.dataset_id)
    except Refusal as refusal:
        set_status(tx, request, WorkStatus.COMPLETED, f"They were not tested. {refusal.message}")
        return
    request.stage, request.check_run_id = Stage.TESTING, lifecycle.start(tx, plan, request.id).id
    set_status(tx, request, WorkStatus.RUNNING)
