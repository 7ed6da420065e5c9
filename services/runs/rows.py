"""A run as a row, for inserting many at once."""

from typing import Any

from models.columns import new_id, now
from models.runs import Run
from rules.conversation import Question, RunSource, RunStatus

_BLANK = {
    name: field.get_default(call_default_factory=True)
    for name, field in Run.model_fields.items()
    if not field.is_required()
}


def run_row(
    organisation_id: str, agent_id: str, source: RunSource, question: Question, **fields: Any
) -> dict[str, Any]:
    return {
        **_BLANK,
        "id": new_id("run"),
        "created_at": now(),
        "organisation_id": organisation_id,
        "agent_id": agent_id,
        "source": source,
        "status": RunStatus.COMPLETED,
        "input": question.input,
        "history": question.history,
        "variables": question.variables,
        **fields,
    }
