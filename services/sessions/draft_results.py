"""How a draft check ends: its result, and the removal of the draft from all that it left."""

from dataclasses import replace

from sqlmodel import col, select

from models.agents import Agent
from models.datasets import Dataset
from models.evals import EvalRun, Side, Try
from models.gaps import CheckLevel, KnowledgeCheck
from models.runs import Run
from models.sessions import ImprovementSession
from rules.comparison import Verdict
from rules.notifications import NotificationKind
from rules.pairs import Pair
from rules.progress import WorkStatus
from rules.scores import TryStatus
from rules.verdict import compare
from services.datasets.queries import keep_working_share
from services.evals import summary
from services.evals.lifecycle import EvalStatusChanged
from services.gaps.drafts import KnowledgeDraftChanged
from services.notifications.sending import notify
from services.sessions.moves import touch
from services.suggestions.requests import abandon_eval_run
from services.work.transaction import Tx

_WITH_DRAFT = 1
_REMOVED = "[This held the knowledge draft, which is not kept after its check.]"


def follow_eval_run(tx: Tx, change: EvalStatusChanged) -> None:
    """A check that paused or failed has lost its draft, so it ends there."""
    run, check = change.run, tx.db.get(KnowledgeCheck, change.run.parent_id or "")
    if check is None or not check.status.under_way:
        return
    check.status = WorkStatus.FAILED if run.status is WorkStatus.PAUSED else run.status
    check.reason = run.reason
    if not run.status.under_way:
        _measure(tx, check, run)
        _remove_draft(tx, check, run)
        abandon_eval_run(tx, run.id)
        _tell(tx, check)


def follow_grades(tx: Tx, rescored: summary.EvalRescored) -> None:
    if check := tx.db.get(KnowledgeCheck, rescored.run.parent_id or ""):
        session = tx.db.get_one(ImprovementSession, check.session_id)
        if not session.finished_at:
            _measure(tx, check, rescored.run)
            touch(tx, session, "draft_checked")


def follow_draft(tx: Tx, change: KnowledgeDraftChanged) -> None:
    query = select(KnowledgeCheck).where(
        KnowledgeCheck.draft_id == change.draft.id, ~col(KnowledgeCheck.voided)
    )
    for check in tx.db.exec(query).all():
        check.voided, check.comparison, check.fixes_without_draft = True, None, 0
        abandon_eval_run(tx, check.eval_run_id or "")
        tx.emit(check.session_id, "draft_check_voided")


def summary_of(check: KnowledgeCheck) -> str:
    if check.voided:
        return "Void: the draft was changed after this check began."
    if check.comparison is None:
        return f"The check is {check.status}. {check.reason or ''}".strip()
    if check.level is CheckLevel.CONTEXT:
        return f"{check.comparison.summary} This assumes that the search finds the draft."
    if unproven := check.fixes_without_draft:
        return (
            f"{check.comparison.summary} Better answers that do not count, since the search did "
            f"not return the draft in every try: {unproven:,}."
        )
    return f"{check.comparison.summary} The draft went through the real search."


def _measure(tx: Tx, check: KnowledgeCheck, run: EvalRun) -> None:
    if check.voided or run.status is not WorkStatus.COMPLETED or run.comparison is None:
        return
    check.comparison, check.fixes_without_draft = run.comparison, 0
    if check.level is CheckLevel.SEARCH and run.comparison.verdict is not Verdict.INVALID:
        pairs = dict(summary.pairs_of(tx, run, summary.statuses_of(tx, run), _WITH_DRAFT))
        missed = {row.position for row in _tries(tx, run) if check.name not in row.documents}
        unproven = {n: _undecided(pairs[n]) for n in missed if _looks_fixed(pairs[n])}
        if unproven:
            share = keep_working_share(tx, tx.db.get_one(Dataset, run.dataset_id))
            check.comparison = compare((pairs | unproven).values(), keep_working_share=share)
            check.fixes_without_draft = len(unproven)


def _looks_fixed(pair: Pair) -> bool:
    return pair.baseline[:1] + pair.candidate[:1] == (TryStatus.FAILED, TryStatus.PASSED)


def _undecided(pair: Pair) -> Pair:
    return replace(pair, candidate=(TryStatus.INCOMPLETE,) * len(pair.candidate))


def _tries(tx: Tx, run: EvalRun) -> list[Try]:
    return list(tx.db.exec(select(Try).where(Try.eval_run_id == run.id, Try.side == _WITH_DRAFT)))


def _remove_draft(tx: Tx, check: KnowledgeCheck, run: EvalRun) -> None:
    """From the candidate, and from the search results that its answers recorded."""
    side = tx.db.get_one(Side, (run.id, _WITH_DRAFT))
    assert side.candidate is not None
    side.candidate = side.candidate.model_copy(update={"extra_context": (), "extra_documents": ()})
    for row in _tries(tx, run):
        if check.name in row.documents and (answer := tx.db.get(Run, row.run_id or "")):
            answer.passages = tuple(
                each.model_copy(update={"text": _REMOVED}) if each.document == check.name else each
                for each in answer.passages
            )
            answer.tool_calls = tuple(
                call.model_copy(update={"result": _REMOVED})
                if f"[{check.name}]" in (call.result or "")
                else call
                for call in answer.tool_calls
            )


def _tell(tx: Tx, check: KnowledgeCheck) -> None:
    session = tx.db.get_one(ImprovementSession, check.session_id)
    if session.finished_at:
        return
    touch(tx, session, "draft_checked")
    agent = tx.db.get_one(Agent, session.agent_id)
    title = f"Checking a knowledge draft for {agent.name}: {summary_of(check)}"
    kind = NotificationKind.KNOWLEDGE_CHECK_ENDED
    notify(tx, check.requested_by, kind, session.id, agent.id, title, check.id)
