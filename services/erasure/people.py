"""Erasing a person, and exporting what is stored of them."""

from dataclasses import dataclass
from typing import Any

from sqlmodel import col, select

from models.architect import ArchitectChat
from models.body_proposals import ProposalState
from models.chats import Note
from models.datasets import CaseRevision
from models.runs import Rating, Run
from models.suggestions import Quote, Source
from models.traces import TraceRating, TraceSpan
from models.work import Job
from rules.conversation import RunSource
from services.access.audit import audit
from services.erasure.activity import delete_runs, delete_traces
from services.erasure.footprint import Footprint, footprint_of
from services.erasure.helpers import erase_helpers_work
from services.erasure.labels import chats_shown
from services.erasure.members import erase_member, profile_of
from services.erasure.rows import drop, having
from services.erasure.testing import erase_candidates, erase_cases
from services.erasure.trails import delete_trails, shown_in_chats
from services.runs.ratings import standing_of
from services.work.transaction import Tx


@dataclass(frozen=True, slots=True)
class Erasure:
    runs: int
    ratings: int
    cases: int
    test_answers: int
    withdrawn: int
    accepted: list[str]


def preview_erasure(tx: Tx, end_user: str | None, member_id: str | None) -> Erasure:
    return _counted(footprint_of(tx, end_user, member_id))


def erase_person(tx: Tx, end_user: str | None, member_id: str | None) -> Erasure:
    """Follow it with `Store.scrub`, which clears the database's log."""
    found = footprint_of(tx, end_user, member_id)
    counted = _counted(found)
    if found.member:
        erase_member(tx, found.member)
    measured = erase_helpers_work(tx, found)
    erase_cases(tx, found.cases, found.labels)
    candidates_answers = erase_candidates(tx, measured)
    _delete_chats(tx, found, candidates_answers)
    drop(tx, Source.run_id, found.read)
    drop(tx, Quote.run_id, found.read)
    _delete_ratings(tx, found.ratings)
    _delete_unplaced(tx, end_user or member_id or "")
    delete_trails(tx, end_user or member_id or "")
    delete_runs(tx, found.runs | found.answers | candidates_answers)
    detail = f"{counted.runs:,} runs, {counted.ratings:,} ratings, {counted.cases:,} cases"
    audit(tx, "person.erased", member_id or tx.organisation_id, detail)
    return counted


def export_person(tx: Tx, end_user: str | None, member_id: str | None) -> dict[str, Any]:
    found = footprint_of(tx, end_user, member_id)
    audit(tx, "person.exported", member_id or tx.organisation_id, f"{len(found.runs):,} runs")
    runs = sorted(having(tx, Run, Run.id, found.runs), key=lambda run: run.id)
    own = found.runs | found.expired
    own_cases = [each.id for each in found.cases if each.source_run_id in own]
    return {
        "person": profile_of(tx, found.member) if found.member else {"end_user": end_user},
        "runs": [_plain(each, "standing", "served", "dataset_id") for each in runs],
        "ratings": [_plain(each) for each in found.ratings],
        "notes": [_plain(each) for each in having(tx, Note, Note.run_id, found.runs)],
        "cases": [
            each.stored()
            for each in having(tx, CaseRevision.content, CaseRevision.case_id, own_cases)
        ],
    }


def _plain(row: Run | Rating | Note, *left_out: str) -> dict[str, Any]:
    return row.model_dump(mode="json", exclude={"organisation_id", *left_out})


def _counted(found: Footprint) -> Erasure:
    unapplied = sum(each.state is not ProposalState.APPLIED for each in found.proposals)
    unadded = sum(each.document_id is None for each in found.drafts)
    return Erasure(
        runs=len(found.runs),
        ratings=len(found.ratings),
        cases=len(found.cases),
        test_answers=len(found.answers),
        withdrawn=len(found.withdrawn) + unapplied + unadded,
        accepted=found.accepted,
    )


def _delete_chats(tx: Tx, found: Footprint, answers: set[str]) -> None:
    erased = found.read | answers | {each.id for each in found.cases}
    erased |= {each.id for each in found.suggestions}
    chats = {chat for chat, shown in shown_in_chats(tx).items() if shown & erased}
    chats |= chats_shown(tx, found.labels)
    if found.member:
        chats.update(having(tx, ArchitectChat.id, ArchitectChat.member_id, [found.member.id]))
    for member_id in having(tx, ArchitectChat.member_id, ArchitectChat.id, chats):
        tx.emit(member_id, "architect.deleted")
    drop(tx, Job.subject_id, chats)
    drop(tx, ArchitectChat.id, chats)


def _delete_unplaced(tx: Tx, name: str) -> None:
    """Spans and ratings that name them, and wait for the rest of their trace."""
    named = col(TraceSpan.content)["labels"]["user"].as_string() == name
    waiting = TraceSpan.organisation_id == tx.organisation_id, col(TraceSpan.run_id).is_(None)
    delete_traces(tx, set(tx.db.exec(select(TraceSpan.trace_id).where(*waiting, named))))
    drop(tx, TraceRating.rater, [name], TraceRating.organisation_id == tx.organisation_id)


def _delete_ratings(tx: Tx, ratings: list[Rating]) -> None:
    drop(tx, Rating.id, [each.id for each in ratings])
    rated = {each.run_id for each in ratings}
    left: dict[str, list[Rating]] = {run_id: [] for run_id in rated}
    for rating in having(tx, Rating, Rating.run_id, rated):
        left[rating.run_id].append(rating)
    for run in having(tx, Run, Run.id, rated, Run.source == RunSource.PRODUCTION):
        run.standing = standing_of(run.status, ((r.thumb, r.comment) for r in left[run.id]))
        tx.emit(run.agent_id, "run.rated")
