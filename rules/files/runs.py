"""Run files: answers that an agent gave elsewhere, and how they were rated."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any

from rules.conversation import RunRecord, RunStatus, Thumb
from rules.errors import Refusal
from rules.files import cells
from rules.files.columns import Column, Columns
from rules.files.dates import DateReader
from rules.files.foreign import first_row
from rules.files.langfuse import is_langfuse, read_langfuse
from rules.files.spelled import as_text, validate
from rules.files.table import Loaded, read_table

_EMOJI_MODIFIERS = re.compile("[\ufe0f\U0001f3fb-\U0001f3ff]")

_thumb = cells.one_of(
    {
        Thumb.UP: "up thumbsup thumbup upvote good positive like liked helpful correct yes y true "
        "1 +1 👍 :+1: :thumbsup: ✅",
        Thumb.DOWN: "down thumbsdown thumbdown downvote bad negative dislike disliked unhelpful "
        "nothelpful incorrect wrong no n false 0 -1 −1 👎 :-1: :thumbsdown: ❌",
        None: "none null na nan neutral unrated -",
    },
    "up or down, or leave it empty; turn a scale such as 1 to 5 into these first",
)
_status = cells.one_of(
    {
        RunStatus.COMPLETED: "completed complete ok success succeeded successful done",
        RunStatus.FAILED: "failed fail failure error timeout",
        RunStatus.BUDGET_EXCEEDED: "budgetexceeded",
        RunStatus.GUARDRAIL_BLOCKED: "guardrailblocked blocked",
        RunStatus.AWAITING_APPROVAL: "awaitingapproval",
        RunStatus.CANCELLED: "cancelled canceled",
    },
    "one of " + ", ".join(RunStatus),
)


def read_runs(data: bytes, filename: str) -> Loaded[RunRecord]:
    """Every run of a file, or a refusal that names the bad rows."""
    if is_langfuse(first_row(data, filename)):
        return read_langfuse(data, filename)
    dates = DateReader()
    try:
        return _read(data, filename, dates)
    except Refusal:
        if not dates.met_ambiguous or len(dates.orders_seen) != 1:
            raise
    # A date such as 25/01/2026 anywhere in the file settles what 03/01/2026 means.
    (order,) = dates.orders_seen
    loaded = _read(data, filename, DateReader(order))
    loaded.notes.append(f"{filename}: dates were read with the {order} first, as some must be.")
    return loaded


def _read(data: bytes, filename: str, dates: DateReader) -> Loaded[RunRecord]:
    read_rating = _rating_reader()
    columns = {
        "id": Column(as_text, "run_id trace_id request_id message_id"),
        **cells.QUESTION_COLUMNS,
        "output": Column(
            as_text,
            "answer response reply completion actual_output agent_answer agent_response "
            "assistant_message assistant_response bot_response output_text assistant",
            required=True,
        ),
        "rating": Column(read_rating, "thumb thumbs vote user_rating helpful"),
        "comment": Column(as_text, "comments feedback_comment user_comment note notes"),
        "feedback": Column(as_text, "user_feedback"),
        "status": Column(_status),
        "user": Column(as_text, "user_id end_user customer_id"),
        "created_at": Column(dates, "timestamp created datetime date time"),
        "conversation": Column(as_text, "conversation_id session_id thread_id"),
        "version": Column(_version, "agent_version"),
        "tool_calls": Column(_tool_calls),
        "passages": Column(_passages, "contexts retrieved_contexts retrieval_context"),
    }
    return read_table(data, filename, Columns(columns), partial(_record, read_rating))


def _record(read_rating: Callable[[Any], Thumb | None], fields: dict[str, Any]) -> RunRecord:
    """Apps put either a rating or a comment under "feedback"."""
    if (feedback := fields.pop("feedback", None)) and "rating" not in fields:
        try:
            fields["rating"], feedback = read_rating(feedback), None
        except ValueError:
            if feedback.strip().lstrip("-").isdigit():
                raise
    if feedback:
        fields["comment"] = "\n".join(filter(None, [fields.get("comment"), feedback]))
    return validate(RunRecord, fields)


def _rating_reader() -> Callable[[Any], Thumb | None]:
    """0 is down beside 1, but beside -1 it may mean unrated."""
    numbers_seen: set[str] = set()

    def read(cell: Any) -> Thumb | None:
        text = _EMOJI_MODIFIERS.sub("", as_text(cell)).strip()
        thumb = _thumb(text)
        if thumb is Thumb.DOWN and text[0] in "0-−":
            numbers_seen.add("0" if text[0] == "0" else "-1")
            if len(numbers_seen) > 1:
                raise ValueError("the file has both 0 and -1; write down, or leave it empty")
        return thumb

    return read


def _version(cell: Any) -> str:
    return as_text(cell).strip().lower().removeprefix("v")


def _tool_calls(cell: Any) -> list[Any]:
    return [cells.tool_call(call) for call in cells.names(cell)]


def _passages(cell: Any) -> list[Any]:
    passages = cells.items(cell) if cells.holds_json(cell) else [cell]
    return [passage if isinstance(passage, dict) else {"text": passage} for passage in passages]
