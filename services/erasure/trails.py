"""Ties people to the cases, helpers and chats that outlive their runs."""

import re
from collections import defaultdict
from collections.abc import Iterator

from sqlmodel import select

from models.architect import ArchitectMessage, Speaker
from models.case_drafts import CaseDraft
from models.datasets import Case
from models.erasure import Part, Trail
from models.runs import Rating, Run
from models.suggestions import Source
from rules.values import digest
from services.erasure.rows import drop, having
from services.work.transaction import Tx

_ID = re.compile(r"[a-z]{3}_[0-9a-f]{24}")


def leave_trails(tx: Tx, run_ids: set[str]) -> None:
    """Before these runs are deleted. One from which nothing was derived leaves none."""
    used = {key for ids in shown_in_chats(tx).values() for key in ids & run_ids}
    for column in (Source.run_id, Case.source_run_id, CaseDraft.source_run_id):
        used.update(having(tx, column, column, run_ids))
    shared = {"organisation_id": tx.organisation_id}
    rows = (
        {"person": _person(tx, name), "run_id": run_id, "part": part, **shared}
        for name, run_id, part in set(_parts(tx, used))
    )
    tx.insert(Trail, rows)


def trails_of(tx: Tx, name: str) -> dict[Part, set[str]]:
    found: dict[Part, set[str]] = {part: set() for part in Part}
    for trail in having(tx, Trail, Trail.person, [_person(tx, name)]):
        found[trail.part].add(trail.run_id)
    return found


def delete_trails(tx: Tx, name: str) -> None:
    drop(tx, Trail.person, [_person(tx, name)])


def shown_in_chats(tx: Tx) -> dict[str, set[str]]:
    """A tool's result names each run, case and suggestion that it shows the Architect."""
    results = select(ArchitectMessage.chat_id, ArchitectMessage.content).where(
        ArchitectMessage.organisation_id == tx.organisation_id,
        ArchitectMessage.speaker == Speaker.TOOL,
    )
    shown: dict[str, set[str]] = defaultdict(set)
    for chat_id, text in tx.db.exec(results):
        shown[chat_id].update(_ID.findall(text))
    return shown


def _person(tx: Tx, name: str) -> str:
    return digest(tx.organisation_id, name)


def _parts(tx: Tx, run_ids: set[str]) -> Iterator[tuple[str, str, Part]]:
    for run in having(tx, Run, Run.id, run_ids):
        yield from ((name, run.id, Part.ASKED) for name in _askers(tx, run) if name)
    for rating in having(tx, Rating, Rating.run_id, run_ids):
        yield rating.rater, rating.run_id, Part.COMMENTED if rating.comment else Part.RATED


def _askers(tx: Tx, run: Run) -> set[str | None]:
    """A turn that names nobody is of those whom its conversation names."""
    if run.end_user or not run.conversation:
        return {run.end_user, run.asked_by}
    turns = select(Run.end_user, Run.asked_by).distinct()
    turns = turns.filter_by(agent_id=run.agent_id, conversation=run.conversation)
    return {name for names in tx.db.exec(turns) for name in names}
