"""Spans in, runs out. Sending the same spans again changes nothing."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any

from sqlmodel import col, select

from models.columns import now
from models.traces import TraceSpan
from rules.errors import Refusal, invalid
from rules.traces.runs import is_whole, runs_in
from rules.traces.spans import MODEL, Span
from services.traces.agents import Directory
from services.traces.ratings import apply_ratings
from services.traces.runs import Placed, store_runs
from services.traces.senders import Rejected, require_sender, sender_id, sent_now
from services.work.transaction import Tx, chunks

MAX_SPANS_IN_TRACE = 10_000
PATIENCE = timedelta(seconds=60)
"""How long a trace waits for a parent span, which may never be sent."""

_NO_QUESTION = (
    "A trace has model calls without a user's message, and makes no run. "
    "Let the instrumentation capture message content, on spans or as log records."
)


@dataclass(slots=True)
class _Trace:
    spans: dict[str, Span] = field(default_factory=dict)
    run_ids: dict[str, str] = field(default_factory=dict)
    """By the id of a span."""
    new: int = 0


def ingest_spans(tx: Tx, spans: Sequence[Span], rejected: Rejected) -> None:
    require_sender(tx)
    traces = _stored(tx, {span.trace_id for span in spans})
    for span in spans:
        trace = traces[span.trace_id]
        if span.id not in trace.spans:
            trace.spans[span.id] = span
            trace.new += 1
    _assemble(tx, [trace for trace in traces.values() if trace.new], rejected, patient=True)


def assemble_overdue(tx: Tx, trace_ids: Iterable[str], rejected: Rejected) -> None:
    """Make runs of what has come of the caller's traces."""
    _assemble(tx, list(_stored(tx, trace_ids).values()), rejected, patient=False)


def _stored(tx: Tx, trace_ids: Iterable[str]) -> dict[str, _Trace]:
    """Only the caller's own spans, so that no key adds to what another key sent."""
    traces = {trace_id: _Trace() for trace_id in trace_ids}
    columns = select(TraceSpan.content, TraceSpan.run_id)
    own = columns.filter_by(member_id=tx.caller.member_id, key_id=tx.caller.key_id)
    for piece in chunks(traces):
        for content, run_id in tx.db.exec(own.where(col(TraceSpan.trace_id).in_(piece))):
            span = Span(**content)
            traces[span.trace_id].spans[span.id] = span
            if run_id:
                traces[span.trace_id].run_ids[span.id] = run_id
    return traces


def _assemble(tx: Tx, traces: list[_Trace], rejected: Rejected, patient: bool) -> None:
    directory, ready, rows = Directory(tx), [], []
    for trace in traces:
        waits = patient and not is_whole(trace.spans.values())
        try:
            if len(trace.spans) > MAX_SPANS_IN_TRACE:
                raise invalid(f"A trace has at most {MAX_SPANS_IN_TRACE:,} spans.")
            if waits:
                rows += _rows(tx, trace, waits=True)
            else:
                ready.append((trace, _place(directory, trace, rejected)))
        except Refusal as refusal:
            rejected.add(trace.new, refusal.message)
    store_runs(tx, [(placed, trace.run_ids) for trace, placed in ready if placed])
    rows += [row for trace, _ in ready for row in _rows(tx, trace, waits=False)]
    tx.upsert(TraceSpan, rows)
    linked = [row for row in rows if row["run_id"]]
    apply_ratings(tx, {row[key] for row in linked for key in ("trace_id", "response_id")} - {None})


def _place(directory: Directory, trace: _Trace, rejected: Rejected) -> list[Placed]:
    found = runs_in(trace.spans.values())
    if not found and any(span.kind == MODEL or span.logged for span in trace.spans.values()):
        rejected.add(0, _NO_QUESTION)
    return [
        Placed(
            directory.agent_of(traced).id,
            traced.record.model_copy(update={"cost_usd": directory.cost_of(traced)}),
            [span.id for span in traced.spans],
        )
        for traced in found
    ]


def _rows(tx: Tx, trace: _Trace, waits: bool) -> list[dict[str, Any]]:
    """While a trace waits, the spans that are stored already stay as they are."""
    spans = list(trace.spans.values())
    shared = sent_now(tx) | {"due_at": now() + PATIENCE if waits else None}
    return [
        {
            **shared,
            "id": f"{sender_id(tx)} {span.trace_id} {span.id}",
            "trace_id": span.trace_id,
            "span_id": span.id,
            "response_id": span.labels.get("response"),
            "run_id": trace.run_ids.get(span.id),
            "content": {name: getattr(span, name) for name in Span.__slots__},
        }
        for span in (spans[-trace.new :] if waits else spans)
    ]
