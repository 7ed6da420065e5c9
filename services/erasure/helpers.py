"""Ends the helpers that read a person's words, and blanks what they wrote."""

from models.agents import Agent
from models.body_proposals import BodyCheck, BodyRequest, ProposalState
from models.case_drafts import CaseDraft, CaseWriting
from models.gaps import KnowledgeCheck, SortedAnswer
from models.notifications import Notification
from models.sessions import Attempt, ImprovementSession
from models.spending import HelperCall
from models.suggestions import Check, Finding, HelperRequest, SuggestionState
from rules.anchoring import Anchor
from rules.changes.kinds import Kind, StoredChange, TextChange
from rules.progress import WorkStatus
from rules.sessions.transitions import Move, Reason
from services.datasets import writing
from services.erasure.footprint import Footprint
from services.erasure.rows import ERASED, drop, having, overwrite
from services.gaps import drafts
from services.gaps import writing as drafting
from services.sessions.moves import move
from services.suggestions import panel, requests, trials
from services.suggestions.bodies import requests as body_requests
from services.work import outbox
from services.work.transaction import Tx

EXPLANATION = "Something that it read was erased, so its result is gone. Start it again."
_BLANK = StoredChange(
    change=TextChange(type="text", passage="", replacement=ERASED, anchor=Anchor(start=0, text=""))
)


def erase_helpers_work(tx: Tx, found: Footprint) -> set[str]:
    """Answers the eval runs that measured a text which is now blank."""
    asked: list[HelperRequest] = having(tx, HelperRequest, HelperRequest.id, found.readers)
    sessions = found.readers | {each.parent_id for each in asked if each.parent_id}
    _end_sessions(tx, sessions)
    _end_requests(tx, asked)
    _end_case_writing(tx, found)
    drop(tx, HelperCall.work_id, sessions | {each.id for each in found.drafts})
    overwrite(tx, SortedAnswer.run_id, found.read, why="", subject="")
    return {
        *trials.runs_of(tx, [each.id for each in asked]),
        *_blank_attempts(tx, found),
        *_blank_suggestions(tx, found),
        *_blank_proposals(tx, found),
        *_blank_drafts(tx, found),
    }


def _end_sessions(tx: Tx, ids: set[str]) -> None:
    for session in having(tx, ImprovementSession, ImprovementSession.id, ids):
        session.detail = None
        if session.finished_at is None:
            move(tx, session, Move.GO_STALE, Reason.ERASED, EXPLANATION)
        tx.emit(session.id, "erased")


def _end_requests(tx: Tx, asked: list[HelperRequest]) -> None:
    for request in asked:
        requests.abandon(tx, request)
        request.summary, request.refused, request.reason = "", (), EXPLANATION
        request.guidance = ""
        tx.emit(request.agent_id, "request.erased", request.id)
    overwrite(tx, Finding.request_id, [each.id for each in asked], statement=ERASED)


def _end_case_writing(tx: Tx, found: Footprint) -> None:
    """Each of its calls reads one conversation, so it can go on with the others."""
    ids = set(having(tx, CaseDraft.writing_id, CaseDraft.source_run_id, found.copied))
    drop(tx, CaseDraft.source_run_id, found.copied)
    drop(tx, HelperCall.work_id, ids)
    for each in having(tx, CaseWriting, CaseWriting.id, ids):
        if each.status.resumable:
            outbox.withdraw(tx, writing.JOB, each.id)
            writing.set_status(tx, each, WorkStatus.PAUSED, "A conversation was erased. Resume it.")
        tx.emit(each.dataset_id, "writing.erased", each.id)


def _blank_attempts(tx: Tx, found: Footprint) -> list[str]:
    withdrawn, measured = {each.id for each in found.withdrawn}, []
    for attempt in having(tx, Attempt, Attempt.request_id, found.readers):
        attempt.note = ""
        if withdrawn.intersection(attempt.selected):
            attempt.tested = (_BLANK,) * len(attempt.tested)
            measured += [attempt.test_run_id, attempt.first_test_run_id]
            measured += attempt.attribution.values()
    return [each for each in measured if each]


def _blank_suggestions(tx: Tx, found: Footprint) -> list[str]:
    withdrawn = found.withdrawn
    for each in found.suggestions:
        each.rationale, each.expected_effect, each.unsupported = ERASED, "", []
        tx.emit(each.agent_id, "suggestion.erased", each.id)
    for each in withdrawn:
        each.stored, each.kind = _BLANK, Kind.INSTRUCTIONS
    panel.archive(tx, withdrawn, SuggestionState.CLOSED)
    agents, ids = {each.agent_id for each in withdrawn}, {each.id for each in withdrawn}
    for agent in having(tx, Agent, Agent.id, agents):
        tx.announce(panel.PanelChanged(agent))
    checks = having(tx, Check, Check.agent_id, agents)
    return [each.eval_run_id for each in checks if ids.intersection(each.suggestion_ids)]


def _blank_proposals(tx: Tx, found: Footprint) -> list[str]:
    for request in having(tx, BodyRequest, BodyRequest.id, found.readers):
        outbox.withdraw(tx, body_requests.JOB, request.id)
        request.summary, request.refused = "", ()
        status = WorkStatus.CANCELLED if request.status.resumable else request.status
        body_requests.set_status(tx, request.id, status, EXPLANATION)
    withdrawn = [each for each in found.proposals if each.state is not ProposalState.APPLIED]
    for each in found.proposals:
        each.rationale, each.expected_effect, each.unsupported = ERASED, "", []
    for each in withdrawn:
        each.body, each.state = ERASED, ProposalState.DISCARDED
    return having(tx, BodyCheck.eval_run_id, BodyCheck.proposal_id, [p.id for p in withdrawn])


def _blank_drafts(tx: Tx, found: Footprint) -> list[str]:
    for draft in found.drafts:
        outbox.withdraw(tx, drafts.JOB, draft.id)
        drafts.set_text(tx, draft, "", edited=False)
        draft.title, draft.asked, draft.passages = ERASED, [], {}
        drafting.set_status(tx, draft.id, WorkStatus.FAILED, EXPLANATION)
    checks = having(tx, KnowledgeCheck, KnowledgeCheck.draft_id, [each.id for each in found.drafts])
    for check in checks:
        check.name = ERASED
    here = Notification.organisation_id == tx.organisation_id
    drop(tx, Notification.key, [each.id for each in checks], here)
    return [each.eval_run_id for each in checks if each.eval_run_id]
