"""Running an agent for real. A worker answers, and the run's row shows how far it is."""

from collections.abc import Mapping
from typing import Any

from pydantic import Field
from sqlmodel import col, select

from models.access import Member
from models.agents import Agent
from models.chats import OpenRun
from models.runs import Run
from rules.conversation import CallOutcome, Message, RunSource, RunStatus
from rules.errors import conflict, forbidden, invalid, not_found
from rules.permissions import Permission
from rules.spec import AppTool, Candidate, Spec
from rules.values import Name, Text, Value
from services.access.policy import may, require
from services.agents.drafts import check_parameters
from services.agents.environments import serving
from services.runs import open_runs
from services.runs.prepared import prepare
from services.runs.queries import runs_by_id
from services.runs.transcript import Call, Transcript, Wait
from services.work import outbox
from services.work.transaction import Tx

MAX_CHARACTERS = 4_000_000


class Chat(Value):
    """A question for the draft, or for what an environment serves."""

    input: Text = Field(min_length=1)
    history: tuple[Message, ...] | None = None
    """None continues `conversation` from its last completed run."""
    variables: dict[Text, Text] = Field(default_factory=dict)
    draft: bool = False
    environment: Name | None = None
    user: Text | None = Field(default=None, max_length=200)
    conversation: Text | None = Field(default=None, max_length=200)
    tools: tuple[AppTool, ...] = ()
    """Tools that the caller implements, beside those of the spec."""


def start_chat(tx: Tx, agent_id: str, chat: Chat) -> Run:
    """Store the run as running and ask for its job. What could not be answered is refused here."""
    agent = require(tx, Agent, agent_id, Permission.RUN)
    if chat.draft and chat.environment:
        raise invalid("Run either the draft or an environment.", "environment")
    version = None if chat.draft else serving(tx, agent.id, chat.environment)
    spec = _with_tools(version.spec if version else agent.draft, chat.tools)
    prepare(tx, Candidate(spec=spec))
    run = _new_run(tx, agent, chat, version.number if version else None)
    state = OpenRun(
        run_id=run.id,
        member_id=tx.caller.member_id,
        key_id=tx.caller.key_id,
        spec=spec,
        remembers=_whose_notes(tx, run),
        transcript=Transcript(agent.id, run.version).stored(),
    )
    tx.add(state)
    outbox.enqueue(tx, open_runs.JOB, run.id)
    return run


def requested_calls(tx: Tx, run_ids: list[str]) -> dict[str, list[Call]]:
    """For each run, the calls whose results it awaits from the caller's app."""
    awaiting = [
        run.id
        for run in runs_by_id(tx, run_ids).values()
        if run.status is RunStatus.AWAITING_TOOL_RESULTS
    ]
    states = tx.db.exec(select(OpenRun).where(col(OpenRun.run_id).in_(awaiting)))
    found = {s.run_id: Transcript.restored(s.transcript).waiting(Wait.APP) for s in states}
    return {run_id: found.get(run_id, []) for run_id in run_ids}


def submit_results(tx: Tx, run_id: str, results: Mapping[str, str]) -> Run:
    """Give the app's results, by the id of each call. With the last one the run goes on."""
    run = _own_run(tx, run_id)
    if run.status is not RunStatus.AWAITING_TOOL_RESULTS:
        raise conflict("This run awaits no tool results.")
    _require_size(*results.values())
    transcript = open_runs.transcript_of(tx, run.id)
    waiting = {call.id: call for call in transcript.waiting(Wait.APP)}
    for call_id, result in results.items():
        if call_id not in waiting:
            raise invalid("The run awaits no result for one of these calls.", "results")
        waiting[call_id].end(CallOutcome.EXECUTED, result)
    open_runs.park(tx, run, transcript)
    return run


def cancel_chat(tx: Tx, run_id: str) -> Run:
    """For whoever asked, may edit the agent or decides approvals. No further call begins."""
    run = _own_run(tx, run_id, Permission.EDIT, Permission.APPROVALS_DECIDE)
    if run.status is not RunStatus.CANCELLED and tx.db.get(OpenRun, run.id) is None:
        raise conflict("This run has ended.")
    outbox.withdraw(tx, open_runs.JOB, run.id)
    open_runs.stop(tx, run.id, RunStatus.CANCELLED)
    return run


def _own_run(tx: Tx, run_id: str, *others_need_one_of: Permission) -> Run:
    if not runs_by_id(tx, [run_id]):
        raise not_found("The run")
    run = tx.db.get_one(Run, run_id)
    if run.asked_by != tx.caller.member_id and not any(
        may(tx, Agent, run.agent_id, permission) for permission in others_need_one_of
    ):
        raise forbidden("This run is someone else's.")
    return run


def _with_tools(spec: Spec, tools: tuple[AppTool, ...]) -> Spec:
    """Where the spec declares a tool of the same name, its wording and approval hold."""
    declared = {tool.name for tool in spec.tools}
    added = [tool for tool in tools if tool.name not in declared]
    for tool in added:
        check_parameters(tool)
    return Spec.parse(dict(spec) | {"tools": (*spec.tools, *added)}) if added else spec


def _new_run(tx: Tx, agent: Agent, chat: Chat, version: int | None) -> Run:
    thread: dict[str, Any] = {
        "agent_id": agent.id,
        "source": RunSource.TEST if chat.draft else RunSource.PRODUCTION,
        "asked_by": tx.caller.member_id,
        "end_user": chat.user,
        "conversation": chat.conversation,
    }
    history = _history(tx, thread) if chat.history is None else chat.history
    _require_size(chat.input, *(turn.content for turn in history), *chat.variables.values())
    fields = {"input": chat.input, "history": history, "variables": chat.variables, **thread}
    return tx.add(
        Run(organisation_id=tx.organisation_id, status=RunStatus.RUNNING, version=version, **fields)
    )


def _history(tx: Tx, thread: dict[str, Any]) -> tuple[Message, ...]:
    if thread["conversation"] is None:
        return ()
    query = select(Run).filter_by(**thread, status=RunStatus.COMPLETED)
    last = tx.db.exec(query.order_by(col(Run.id).desc()).limit(1)).first()
    if last is None:
        return ()
    said = Message(role="user", content=last.input)
    return (*last.history, said, Message(role="assistant", content=last.output or ""))


def _require_size(*texts: str) -> None:
    if sum(map(len, texts)) > MAX_CHARACTERS:
        raise invalid(f"A conversation holds at most {MAX_CHARACTERS:,} characters.")


def _whose_notes(tx: Tx, run: Run) -> str | None:
    """An app speaks for its users, and a person for themselves. Tests keep their notes apart."""
    if tx.db.get_one(Member, tx.caller.member_id).is_program:
        return run.end_user and f"{run.source} user {run.end_user}"
    return f"{run.source} {tx.caller.member_id} {run.end_user or ''}"
