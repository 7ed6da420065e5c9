"""Runs that happened elsewhere. Recording the same ones again changes nothing."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any

from sqlmodel import col, select

from models.access import Organisation
from models.agents import Agent
from models.columns import backdated_id, new_id, now
from models.runs import Rating, Run
from models.spending import Purpose
from rules.conversation import RunRecord, RunSource, Thumb
from rules.money import to_nanos
from rules.permissions import Permission
from rules.values import digest
from services.access.policy import require
from services.agents.production import served_at
from services.runs.ratings import set_rating, standing_of
from services.runs.reported import book_reported
from services.runs.rows import run_row
from services.spending.caps import Account
from services.work.transaction import Tx, chunks

ANONYMOUS = "anonymous"


@dataclass(slots=True)
class Recorded:
    added: int = 0
    rated: int = 0
    """Runs that were there, and whose rating changed."""
    unchanged: int = 0
    notes: list[str] = field(default_factory=list)

    def describe(self) -> str:
        return (
            f"runs: {self.added:,} added, {self.rated:,} rated anew, {self.unchanged:,} unchanged"
        )


def record_runs(tx: Tx, agent_id: str, records: Sequence[RunRecord]) -> Recorded:
    agent = require(tx, Agent, agent_id, Permission.RUNS_RECORD)
    result = Recorded()
    clashes = 0
    for piece in chunks(_with_ids(_within_retention(tx, records, result))):
        clashing = _record(tx, agent, piece, result)
        _record(tx, agent, [(f"{key}~{_content(run)}", run) for key, run in clashing], result)
        clashes += len(clashing)
    if clashes and result.added:
        result.notes.append(
            f"{clashes} runs have the id of an earlier run and another text. Both are kept."
        )
    if result.added:
        tx.emit(agent.id, "runs.recorded")
    return result


def _within_retention(
    tx: Tx, records: Sequence[RunRecord], result: Recorded
) -> Sequence[RunRecord]:
    """A run that retention deleted must not come back, with its cost, from the same file."""
    days = tx.db.get_one(Organisation, tx.organisation_id).retention_days
    if days is None:
        return records
    oldest = now() - timedelta(days)
    kept = [each for each in records if each.created_at is None or each.created_at >= oldest]
    if left_out := len(records) - len(kept):
        result.notes.append(f"Runs older than the {days:,} days that are kept: {left_out:,}.")
    return kept


def _with_ids(records: Sequence[RunRecord]) -> Iterator[tuple[str, RunRecord]]:
    """A run without an id is known by its content, and by which repeat of that it is."""
    repeats: Counter[str] = Counter()
    for record in records:
        key = record.id or _content(record)
        repeats[key] += 1
        yield key if repeats[key] == 1 else f"{key}~{repeats[key]}", record


def _content(record: RunRecord) -> str:
    return digest(record.model_dump_json(exclude={"rating", "comment"}, exclude_defaults=True))


def _record(
    tx: Tx, agent: Agent, piece: list[tuple[str, RunRecord]], result: Recorded
) -> list[tuple[str, RunRecord]]:
    """Store what is new, and answer the records whose id belongs to another run."""
    if not piece:
        return []
    here = (Run.agent_id == agent.id, col(Run.external_id).in_([key for key, _ in piece]))
    known = {run.external_id: run for run in tx.db.exec(select(Run).where(*here))}
    clashing = [(k, r) for k, r in piece if k in known and not _same_run(known[k], r)]
    same = [(known[k], r) for k, r in piece if k in known and _same_run(known[k], r)]
    _add(tx, agent, [(key, record) for key, record in piece if key not in known])
    rated = _update_ratings(tx, same) if same else 0
    result.added += len(piece) - len(same) - len(clashing)
    result.rated += rated
    result.unchanged += len(same) - rated
    return clashing


def _same_run(run: Run, record: RunRecord) -> bool:
    return (run.input, run.output) == (record.input, record.output)


def _add(tx: Tx, agent: Agent, piece: list[tuple[str, RunRecord]]) -> None:
    rows = [_row(agent, key, record) for key, record in piece]
    moments = [row["created_at"] for row in rows]
    for row, served in zip(rows, served_at(tx, agent.id, moments), strict=True):
        row["served"] = served
    tx.insert(Run, rows)
    book_reported(tx, Account(agent.organisation_id, agent.id, Purpose.PRODUCTION), rows)
    ratings = (
        {
            "id": new_id("rat"),
            "organisation_id": agent.organisation_id,
            "created_at": row["created_at"],
            "run_id": row["id"],
            "rater": record.user or ANONYMOUS,
            "thumb": record.rating,
            "comment": record.comment,
        }
        for row, (_, record) in zip(rows, piece, strict=True)
        if record.rating
    )
    tx.insert(Rating, ratings)


def _row(agent: Agent, key: str, record: RunRecord) -> dict[str, Any]:
    ratings = [(record.rating, record.comment)] if record.rating else []
    return run_row(
        agent.organisation_id,
        agent.id,
        RunSource.PRODUCTION,
        record,
        id=backdated_id("run", record.created_at) if record.created_at else new_id("run"),
        created_at=record.created_at or now(),
        external_id=key,
        status=record.status,
        version=record.version,
        end_user=record.user,
        conversation=record.conversation,
        output=record.output,
        error=record.error or (None if record.rating else record.comment),
        trace_id=record.trace_id,
        skills=list(record.skills) or None,
        context_files=list(record.context_files) or None,
        input_tokens=record.input_tokens,
        output_tokens=record.output_tokens,
        cost=to_nanos(record.cost_usd) if record.cost_usd else 0,
        latency_ms=record.latency_ms,
        tool_calls=record.tool_calls,
        passages=record.passages,
        standing=standing_of(record.status, ratings),
    )


def _update_ratings(tx: Tx, same: list[tuple[Run, RunRecord]]) -> int:
    stored = tx.db.exec(select(Rating).where(col(Rating.run_id).in_([run.id for run, _ in same])))
    current = {(r.run_id, r.rater): (r.thumb, r.comment) for r in stored}
    changed = 0
    for run, record in same:
        rater = record.user or ANONYMOUS
        if record.rating and is_news(current.get((run.id, rater)), record.rating, record.comment):
            set_rating(tx, run, rater, record.rating, record.comment)
            changed += 1
    return changed


def is_news(stored: tuple[Thumb, str | None] | None, thumb: Thumb, comment: str | None) -> bool:
    """The same thumb without a comment is not: the comment may have come by another way."""
    return stored is None or stored != (thumb, comment or stored[1])
