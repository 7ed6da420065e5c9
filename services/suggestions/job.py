"""The job in which a helper reads a request's evidence, and what it finds is stored."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Callable, Sequence
from dataclasses import replace
from functools import partial

from llm.helpers import Ask, improver, reviewer
from models.agents import Agent, AgentVersion
from models.spending import Purpose
from models.suggestions import HelperRequest, RequestKind, Stage, Suggestion
from rules.errors import Refusal
from rules.evidence import AnyProposal, RefusedIdea
from rules.progress import WorkStatus
from rules.proposals import safe_refusal
from rules.redaction import redact
from rules.review import ChangedLine
from services.access.policy import require
from services.evals import lifecycle
from services.evals.planning import Plan
from services.spending.caps import Account
from services.spending.helper_calls import forget_calls, helper_session
from services.spending.profiles import Model, load_model
from services.suggestions import checks, panel, training, trials
from services.suggestions.briefing import brief_for
from services.suggestions.evidence import has_problems, labelled
from services.suggestions.proposals import log_refusals, store_proposals
from services.suggestions.queries import IMPROVE
from services.suggestions.requests import set_status
from services.suggestions.reviews import lines_to_review, store_findings
from services.suggestions.sources import record_sources, sources_of
from services.work.execution import Work
from services.work.transaction import Tx

SECONDS_BETWEEN_REPORTS = 0.5
NOTHING_APPLIED = "Nothing in the evidence led to a change."
NOTHING_WRONG = "No answer was rated down or failed, held-out ones aside: nothing to learn from."


async def run_request(work: Work) -> None:
    request, brief, model = await work.write(_begin, work.subject_id)
    if request.kind is RequestKind.REVIEW:
        lines = await work.read(_lines_of, request)
        async with _asking(work, request, model) as (ask, progress):
            review = await reviewer.review(brief, lines, ask, progress)
        await work.finish(_store_review, request.id, lines, review)
    else:
        await _improve(work, request, brief, model)


async def _improve(work: Work, request: HelperRequest, brief: improver.Brief, model: Model) -> None:
    async def try_out(proposals: Sequence[AnyProposal]) -> improver.Trial | None:
        return await work.read(trials.outcome, request.id, proposals)

    async with _asking(work, request, model) as (ask, progress):
        try:
            ending = partial(
                _store_improvement, result=await improver.improve(brief, ask, progress, try_out)
            )
        except trials.Untried as untried:
            ending = partial(_start_trial, planned=untried.planned)
    await work.finish(ending, request.id)


@contextlib.asynccontextmanager
async def _asking(
    work: Work, request: HelperRequest, model: Model
) -> AsyncIterator[tuple[Ask, Callable[[int, int], None]]]:
    account = Account(
        request.organisation_id, request.agent_id, Purpose.IMPROVEMENT, request.id, request.id
    )
    steps: list[tuple[int, int]] = []
    reporting = asyncio.create_task(_report_progress(work, steps))
    try:
        async with helper_session(work, account, model) as ask:
            yield ask, lambda *step: steps.append(step)
    finally:
        reporting.cancel()
        await asyncio.gather(reporting, return_exceptions=True)


def _begin(tx: Tx, request_id: str) -> tuple[HelperRequest, improver.Brief, Model]:
    request = tx.db.get_one(HelperRequest, request_id)
    agent = require(tx, Agent, request.agent_id, *IMPROVE)
    model = load_model(tx, request.model)
    if request.training_run_id and not request.answers_read:
        _add_training_failures(tx, request, agent)
    evidence = [item.evidence for item in sources_of(tx, request.id)]
    request.answers_read = len(evidence)
    set_status(tx, request, WorkStatus.RUNNING)
    brief = brief_for(
        tx, agent, request.base, model, request.syllabus, request.statistics, request.guidance
    )
    return request, replace(brief, evidence=evidence, trials=request.trials), model


def _lines_of(tx: Tx, request: HelperRequest) -> list[ChangedLine]:
    return lines_to_review(tx.db.get_one(AgentVersion, request.compared_with).spec, request.base)


def _add_training_failures(tx: Tx, request: HelperRequest, agent: Agent) -> None:
    graded = training.graded_answers(tx, agent, request.base, request.syllabus)
    request.statistics = training.statistics(graded, request.syllabus)
    fresh = training.failures(tx, [g for g in graded if g.eval_run_id == request.training_run_id])
    request.answers_available += len(fresh)
    record_sources(tx, request.id, labelled([*sources_of(tx, request.id), *fresh]))


async def _report_progress(work: Work, steps: list[tuple[int, int]]) -> None:
    def note(tx: Tx, step: tuple[int, int]) -> None:
        request = tx.db.get_one(HelperRequest, work.subject_id)
        request.steps_done, request.steps_planned = step
        for topic in filter(None, (request.agent_id, request.parent_id)):
            tx.emit(topic, "request.progress", request.id)

    while True:
        await asyncio.sleep(SECONDS_BETWEEN_REPORTS)
        if steps:
            latest = steps[-1]
            steps.clear()
            await work.write(note, latest)


def _start_trial(tx: Tx, request_id: str, planned: Plan) -> None:
    request = tx.db.get_one(HelperRequest, request_id)
    request.stage = Stage.TRAINING
    request.training_run_id = lifecycle.start(tx, planned, request.id).id
    set_status(tx, request, WorkStatus.RUNNING)


def _store_improvement(tx: Tx, request_id: str, result: improver.Improvement) -> None:
    request = tx.db.get_one(HelperRequest, request_id)
    agent, stored = _store(tx, request, result.proposals, result.refused, result.shortened)
    had_lessons = has_problems(sources_of(tx, request.id))
    trials.record_cases(tx, request)
    request.summary = (
        redact(result.summary) if stored else NOTHING_APPLIED if had_lessons else NOTHING_WRONG
    )
    if request.parent_id is None:
        panel.replace_waiting(tx, agent, stored)
    if stored and request.then_check:
        _start_check(tx, request)
    else:
        set_status(tx, request, WorkStatus.COMPLETED)


def _store_review(
    tx: Tx, request_id: str, lines: list[ChangedLine], review: reviewer.Review
) -> None:
    request = tx.db.get_one(HelperRequest, request_id)
    mends, dropped = store_findings(tx, request, lines, review.remarks, sources_of(tx, request.id))
    _, stored = _store(tx, request, mends, review.refused, review.shortened)
    request.refused += tuple(dropped)
    kept = len(review.remarks) - len(dropped)
    request.summary = f"Changed lines: {len(lines)}. Findings: {kept}."
    panel.admit(tx, stored)
    set_status(tx, request, WorkStatus.COMPLETED)


def _store(
    tx: Tx,
    request: HelperRequest,
    proposals: Sequence[AnyProposal],
    given_up: Sequence[RefusedIdea],
    shortened: int,
) -> tuple[Agent, list[Suggestion]]:
    agent = require(tx, Agent, request.agent_id, *IMPROVE)
    stored, refused = store_proposals(tx, agent, request, proposals, sources_of(tx, request.id))
    request.refused = (*map(safe_refusal, given_up), *refused)
    log_refusals(agent.id, request.refused)
    request.proposed, request.stored = len(stored) + len(request.refused), len(stored)
    request.answers_shortened = shortened
    forget_calls(tx, request.id)
    return agent, stored


def _start_check(tx: Tx, request: HelperRequest) -> None:
    try:
        planned = checks.plan_check(tx, request.agent_id, request.dataset_id)
    except Refusal as refusal:
        set_status(tx, request, WorkStatus.COMPLETED, f"They were not tested. {refusal.message}")
        return
    request.stage, request.check_run_id = (
        Stage.TESTING,
        checks.start_within(tx, planned, request.id).id,
    )
    set_status(tx, request, WorkStatus.RUNNING)
