"""Answers by agents, and what people thought of them."""

from enum import IntEnum

from sqlalchemy import Index, UniqueConstraint
from sqlalchemy import text as sql

from models.columns import Record, big, choice, data, identifier, reference, text, values
from rules.conversation import Message, Passage, RunSource, RunStatus, Thumb, ToolCall

UNGROUPED = sql("NOT found AND NOT grouped")


class Standing(IntEnum):
    """How much a production run has to teach, from most to least."""

    DOWN_WITH_COMMENT = 1
    DOWN = 2
    FAILED = 3
    UP = 4


def _where_set(column: str, *columns: str, unique: bool = False) -> Index:
    """An index without the rows, such as eval answers, that leave `column` empty."""
    condition = sql(f"{column} IS NOT NULL")
    return Index(None, *columns, unique=unique, sqlite_where=condition, postgresql_where=condition)


class Run(Record, table=True):
    """Its id sorts by the time of the run, also when it was imported later.

    Count and filter runs by their kind, through `services.agents.kinds`.
    """

    __table_args__ = (
        Index(None, "agent_id", "source", "id"),
        _where_set("external_id", "agent_id", "external_id", unique=True),
        _where_set("trace_id", "agent_id", "trace_id"),
        _where_set("conversation", "agent_id", "conversation", "id"),
        _where_set("parent_id", "parent_id"),
        _where_set("end_user", "end_user"),
        _where_set("asked_by", "asked_by"),
    )

    id: str = identifier("run")
    agent_id: str = reference("agent")
    source: RunSource = choice(RunSource)
    status: RunStatus = choice(RunStatus)
    dataset_id: str | None = None
    """Set on an eval answer, which only those who see the dataset may read."""
    external_id: str | None = text(default=None)
    trace_id: str | None = text(default=None)
    parent_id: str | None = None
    """The run that asked, if a specialist gave this answer."""
    asked_by: str | None = None
    """The member for whom Redraft ran it, who may read it without `runs:view`."""
    version: int | None = None
    served: int | None = None
    """Of a recorded run, the version that production served at its time."""
    end_user: str | None = text(default=None)
    conversation: str | None = text(default=None)
    input: str = text()
    history: tuple[Message, ...] = values(Message)
    variables: dict[str, str] = data(default_factory=dict)
    output: str | None = text(default=None)
    error: str | None = text(default=None)
    tool_calls: tuple[ToolCall, ...] = values(ToolCall)
    passages: tuple[Passage, ...] = values(Passage)
    skills: list[str] | None = data(default=None)
    """The names of those that it loaded."""
    context_files: list[str] | None = data(default=None)
    input_tokens: int = 0
    output_tokens: int = 0
    cost: int = big(default=0)
    latency_ms: int | None = None
    standing: int | None = None


class Rating(Record, table=True):
    __table_args__ = (UniqueConstraint("run_id", "rater"),)

    id: str = identifier("rat")
    run_id: str = reference("run")
    rater: str = text(index=True)
    """A member's id, or the name that an app gives its user."""
    thumb: Thumb = choice(Thumb)
    comment: str | None = text(default=None)


class Search(Record, table=True):
    """A search of knowledge bases in a production run."""

    __table_args__ = (
        Index(None, "agent_id", "id"),
        Index("ix_search_ungrouped", "id", sqlite_where=UNGROUPED, postgresql_where=UNGROUPED),
    )

    id: str = identifier("sea")
    run_id: str = reference("run", index=True, ondelete="CASCADE")
    agent_id: str = reference("agent")
    knowledge: list[str] = data()
    query: str = text()
    found: bool
    """Whether anything relevant was found."""
    grouped: bool = False
    """Whether one that found nothing has been given its topic."""
