"""Keeps the runs of a trace in step with its spans."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from sqlmodel import col, select

from models.agents import Agent
from models.runs import Rating, Run
from models.spending import Purpose
from rules.conversation import RunRecord, RunSource
from rules.money import to_nanos
from rules.permissions import Permission
from services.access.policy import permitted_ids
from services.agents.production import served_at
from services.runs.ratings import standing_of
from services.runs.recording import record_runs
from services.runs.reported import book_reported
from services.spending.caps import Account
from services.work.transaction import Tx, chunks

Links = dict[str, str]
"""The id of the run that each span of a trace is part of, by the span's id."""

AS_RECORDED = (
    "input history output error status tool_calls passages input_tokens output_tokens "
    "latency_ms conversation version"
)


@dataclass(frozen=True, slots=True)
class Placed:
    agent_id: str
    record: RunRecord
    span_ids: list[str]


def store_runs(tx: Tx, traces: list[tuple[list[Placed], Links]]) -> None:
    """Add or amend the runs of each trace, and bring its links up to date."""
    fresh: dict[str, list[tuple[Placed, Links]]] = defaultdict(list)
    for runs, links in traces:
        for placed in _amend_known(tx, runs, links) if links else runs:
            fresh[placed.agent_id].append((placed, links))
    for agent_id, entries in fresh.items():
        for piece in chunks(entries):
            _add(tx, agent_id, piece)


def _add(tx: Tx, agent_id: str, entries: list[tuple[Placed, Links]]) -> None:
    """A trace that was recorded in another way, or too long ago, is left as it is."""
    traces = col(Run.trace_id).in_([placed.record.trace_id for placed, _ in entries])
    here = select(Run.id, Run.trace_id, Run.external_id).where(Run.agent_id == agent_id, traces)
    linked = {run_id for _, links in entries for run_id in links.values()}
    closed = {trace_id for run_id, trace_id, _ in tx.db.exec(here) if run_id not in linked}
    entries = [entry for entry in entries if entry[0].record.trace_id not in closed]
    record_runs(tx, agent_id, [placed.record for placed, _ in entries])
    ids = {external_id: run_id for run_id, _, external_id in tx.db.exec(here)}
    for placed, links in entries:
        if run_id := ids.get(placed.record.id):
            links.update(dict.fromkeys(placed.span_ids, run_id))


def _amend_known(tx: Tx, runs: list[Placed], links: Links) -> list[Placed]:
    """Answers those that are new. A run that turns out to be part of another is its delegate."""
    agents = permitted_ids(tx, Agent, Permission.RUNS_RECORD)
    query = select(Run).where(col(Run.id).in_(set(links.values())), col(Run.agent_id).in_(agents))
    known = {run.id: run for run in tx.db.exec(query)}
    gone, new = set(links.values()) - set(known), []
    for placed in runs:
        earlier = dict.fromkeys(links[span] for span in placed.span_ids if span in links)
        if gone.intersection(earlier):
            continue
        if not (parts := [known.pop(run_id) for run_id in earlier if run_id in known]):
            new.append(placed)
            continue
        run, *absorbed = sorted(parts, key=lambda part: part.agent_id != placed.agent_id)
        amend(tx, run, placed)
        for part in absorbed:
            _book(tx, part, -1)
            part.source, part.parent_id, part.standing = RunSource.DELEGATE, run.id, None
            part.trace_id = None
        links.update(dict.fromkeys(placed.span_ids, run.id))
    return new


def amend(tx: Tx, run: Run, placed: Placed) -> bool:
    """Answers whether the run changed."""
    record = placed.record
    fields: dict[str, Any] = {name: getattr(record, name) for name in AS_RECORDED.split()}
    fields |= {"agent_id": placed.agent_id, "end_user": record.user}
    fields["cost"] = to_nanos(record.cost_usd) if record.cost_usd else 0
    if all(getattr(run, name) == value for name, value in fields.items()):
        return False
    rebooked = (run.agent_id, run.cost) != (placed.agent_id, fields["cost"])
    if rebooked:
        _book(tx, run, -1)
    if run.agent_id != placed.agent_id:
        (run.served,) = served_at(tx, placed.agent_id, [run.created_at])
    run.sqlmodel_update(fields)
    if rebooked:
        _book(tx, run, 1)
    ratings = tx.db.exec(select(Rating).where(Rating.run_id == run.id))
    run.standing = standing_of(run.status, ((each.thumb, each.comment) for each in ratings))
    tx.emit(run.agent_id, "runs.recorded")
    return True


def _book(tx: Tx, run: Run, sign: int) -> None:
    """The ledger is only added to, so an entry is corrected by its opposite."""
    amounts = {key: sign * getattr(run, key) for key in ("cost", "input_tokens", "output_tokens")}
    account = Account(run.organisation_id, run.agent_id, Purpose.PRODUCTION)
    book_reported(tx, account, [amounts | {"created_at": run.created_at}])
