"""Puts together runs whose trace and observations were exported to different files."""

from collections.abc import Mapping
from typing import Any

from sqlmodel import col, select

from models.runs import Run
from rules.conversation import RunRecord
from rules.files.table import Part
from rules.money import to_usd
from services.traces.runs import AS_RECORDED, Placed, amend
from services.work.transaction import Tx, chunks


def complete_runs(
    tx: Tx, agent_id: str, parts: Mapping[str, Part]
) -> tuple[dict[str | None, dict[str, Any]], int]:
    """Answers the input and output that each known run now has, and how many runs changed."""
    texts: dict[str | None, dict[str, Any]] = {}
    changed = 0
    for piece in chunks(parts):
        known = select(Run).where(Run.agent_id == agent_id, col(Run.external_id).in_(piece))
        for run in tx.db.exec(known.where(Run.trace_id == Run.external_id)).all():
            record = _merged(run, parts[run.external_id or ""])
            changed += amend(tx, run, Placed(agent_id, record, []))
            texts[run.external_id] = {"input": run.input, "output": run.output}
    return texts, changed


def _merged(run: Run, part: Part) -> RunRecord:
    """Of two figures or lists the greater holds, so neither order nor a repeat matters."""
    new = part.record
    fields = {name: getattr(run, name) for name in AS_RECORDED.split()}
    fields |= {"user": run.end_user, "cost_usd": to_usd(run.cost)}
    for name in ("output", "user", "conversation"):
        fields[name] = fields[name] or getattr(new, name)
    fields |= {name: getattr(new, name) for name in part.said}
    for name in ("input_tokens", "output_tokens", "latency_ms", "cost_usd"):
        fields[name] = max(fields[name], getattr(new, name), key=lambda figure: figure or 0)
    if fields["input"] != run.input:
        fields["history"] = ()
    for name in ("tool_calls", "passages", *["history"] * (fields["input"] == new.input)):
        fields[name] = max(fields[name], getattr(new, name), key=len)
    if new.error and not fields["output"]:
        fields |= {"error": new.error, "status": new.status}
    return RunRecord.model_construct(**fields)
