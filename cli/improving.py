"""Drives an improvement session from the terminal. It asks at each halt."""

import time
from dataclasses import dataclass

from cli import session as local
from cli.local_models import announce_downloads, fetch
from cli.output import agrees, confirm, err
from cli.views.requests import say_price, show_outlook
from cli.views.sessions import SessionReport, progress_of, report_on, show_halt
from cli.working import work_off
from models.agents import Agent
from models.datasets import Dataset
from models.sessions import ImprovementSession
from rules.errors import ErrorCode, Refusal, conflict
from rules.money import NANOS_PER_USD, dollars
from rules.sessions.transitions import WORKING, Reason, Status, Step
from services.access.policy import named
from services.sessions import endings, money, retrying, starting, steps
from services.sessions.queries import open_sessions, require_session

DEFAULT_BUDGET = 5 * NANOS_PER_USD
SECONDS_BETWEEN_LOOKS = 1


@dataclass(frozen=True, slots=True)
class Orders:
    dataset: str | None = None
    budget: int | None = None
    restart: bool = False
    try_again: bool = False
    note: str | None = None
    yes: bool = False


def improve_agent(name: str, orders: Orders) -> SessionReport:
    """Run to the result, or to a halt at which the person says no."""
    with local.reading() as tx:
        agent = named(tx, Agent, name)
        dataset_id = named(tx, Dataset, orders.dataset).id if orders.dataset else None
        earlier = open_sessions(tx, [agent.id]).get(agent.id)
    if earlier is None or orders.restart or (_is_dead_end(earlier) and not orders.try_again):
        session_id = _start(agent, dataset_id, earlier, orders)
    elif dataset_id not in (None, earlier.dataset_id):
        raise conflict("The open session is on another dataset. Pass --restart to end it.")
    else:
        session_id = _pick_up(earlier, orders)
    while (halted := _work(session_id)) and _go_on(halted, orders):
        pass
    with local.reading() as tx:
        report = report_on(tx, session_id)
    _require_result(report, name)
    return report


def _is_dead_end(session: ImprovementSession) -> bool:
    """Whether it holds nothing that starting anew could lose."""
    if session.status is Status.WAITING and session.step is Step.UNDERSTAND:
        with local.reading() as tx:
            return steps.blocked(tx, session.id) is not None
    if session.status is Status.FAILED:
        with local.reading() as tx:
            unspent = money.spent_by(tx, session) == 0 and session.step is Step.UNDERSTAND
            return unspent or (session.attempt == 1 and retrying.is_outdated(tx, session))
    return session.attempt == 1 and session.reason in (Reason.NO_DATA, Reason.NO_CHANGE)


def _start(
    agent: Agent, dataset_id: str | None, earlier: ImprovementSession | None, orders: Orders
) -> str:
    budget = DEFAULT_BUDGET if orders.budget is None else orders.budget
    with local.reading() as tx:
        preview = starting.preview_session(tx, agent.id, dataset_id)
        outlook = starting.foresee_attempt(tx, preview, budget)
        downloads = announce_downloads(tx, outlook.model_names)
    show_outlook("Improving", outlook)
    if earlier:
        err.say(f"Starting ends the open session of {earlier.created_at:%d %B}.")
    confirm("Start?", orders.yes)
    fetch(downloads)
    with local.writing() as tx:
        if earlier:
            endings.cancel_session(tx, earlier.id)
        confirmed = preview.price.at_most
        return starting.start_session(
            tx, agent.id, dataset_id, budget, confirmed, firm_budget=True
        ).id


def _pick_up(session: ImprovementSession, orders: Orders) -> str:
    err.say(f"Going on with the session of {session.created_at:%d %B}. --restart begins anew.")
    if session.step is Step.RESULT:
        if orders.try_again:
            _go_on(session, orders)
    elif session.status is not Status.WAITING:
        with local.reading() as tx:
            left = money.left_of(tx, session, orders.budget)
        confirm(f"Finish the step that was begun, for at most {dollars(left)}?", orders.yes)
        _retry(session, orders.budget)
    return session.id


def _retry(session: ImprovementSession, budget: int | None) -> bool:
    """False if another process is working on the step."""
    try:
        with local.writing() as tx:
            retrying.retry_session(tx, session.id, budget, more=money.left_of(tx, session, budget))
    except Refusal as refusal:
        if refusal.code is not ErrorCode.CONFLICT or session.status not in WORKING:
            raise
        return False
    return True


def _work(session_id: str) -> ImprovementSession | None:
    """The session at its next halt, or None after its result or Ctrl-C."""
    while (session := _session(session_id)).status in WORKING:
        if work_off(lambda tx: progress_of(tx, session_id)):
            return None
        _follow(session_id)
    return session if session.status is Status.WAITING else None


def _follow(session_id: str) -> None:
    """Wait while another process does the step, and take over if that one dies."""
    while (session := _session(session_id)).status in WORKING and not _retry(session, None):
        time.sleep(SECONDS_BETWEEN_LOOKS)


def _session(session_id: str) -> ImprovementSession:
    with local.reading() as tx:
        return require_session(tx, session_id)


def _go_on(session: ImprovementSession, orders: Orders) -> bool:
    with local.reading() as tx:
        show_halt(tx, session, briefly=orders.yes)
        if session.step is Step.UNDERSTAND and steps.blocked(tx, session.id):
            return False
        step = steps.next_step(tx, session.id, orders.budget, orders.note or "")
    question = "Test these changes?" if session.step is Step.CHANGES else "Write changes?"
    if not orders.yes:
        say_price(step.price)
    if not agrees(question, orders.yes):
        return False
    with local.writing() as tx:
        steps.continue_session(tx, session.id, step.price.at_most, orders.budget, orders.note)
    return True


def _require_result(report: SessionReport, name: str) -> None:
    session = report.session
    if session.status in (Status.STALE, Status.CANCELLED):
        why = f" ({session.reason.replace('_', ' ')})" if session.reason else ""
        raise conflict(
            f"The session is {session.status}{why}, after it cost {dollars(report.cost)}."
        )
    if session.reason in (Reason.STEP_FAILED, Reason.RIGHTS_LOST):
        raise conflict(
            f"{session.detail or 'Whoever ran the step lost access.'} "
            f"It has cost {dollars(report.cost)}. "
            f"`redraft improve {name}` goes on from here, and buys nothing again; "
            "with --restart it begins anew."
        )
