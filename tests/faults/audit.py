"""What must hold after a round. Each check yields what it finds wrong."""

import re
from collections import Counter
from itertools import pairwise

from sqlalchemy import func
from sqlmodel import col, select

from models.datasets import CaseRevision
from models.evals import EvalRun, Try
from models.runs import Run
from models.sessions import ImprovementSession
from models.shares import Share
from models.spending import LedgerEntry, Reservation, Tally
from models.work import Event
from rules.conversation import UNFINISHED, RunSource
from rules.progress import WorkStatus
from rules.sessions.transitions import Status
from tests.faults import faults, users
from tests.faults.provider import USAGE
from tests.servers import eventually

NANOS_PER_TOKEN = 1000
LOST_IN_A_CRASH = 3 * (2 * users.CONCURRENCY + 8)
"""For two eval runs and some chats: calls in flight, just ended, and in the batch being stored."""
OUTAGE = re.compile(r"OperationalError|InterfaceError|psycopg.errors.\w+Shutdown")


def findings(round_):
    checks = (_writes, _sessions, _work, _answers, _ledger, _events, _subscribers, _logs)
    return [f"{check.__name__[1:]}: {wrong}" for check in checks for wrong in check(round_)]


def _rows(round_, table, *conditions):
    with round_.stage.store.reading(None) as tx:
        return tx.db.exec(select(table).where(*conditions)).all()


def _new(round_, table, *conditions):
    return _rows(round_, table, table.created_at >= round_.began, *conditions)


def _told(round_, *conditions):
    return _rows(round_, Event, Event.sequence > round_.first_sequence, *conditions)


def stored_answers(round_):
    new = Try.eval_run_id == EvalRun.id, EvalRun.created_at >= round_.began
    return set(_rows(round_, Try.run_id, *new)) - {None}


def _may_lose(round_):
    return LOST_IN_A_CRASH * sum(fault in faults.CRASHES for fault in round_.faults)


def _writes(round_):
    notes = round_.users.notes
    revisions = _rows(round_, CaseRevision, CaseRevision.dataset_id == notes)
    stored = Counter(each.content.input for each in revisions)
    if wrong := [text for text in (*round_.users.written, *stored) if stored[text] != 1]:
        yield f"{wrong} are missing or doubled"
    told = _told(round_, Event.topic == notes, Event.kind == "cases.changed")
    if len(told) != len(revisions):
        yield f"{len(revisions)} writes have {len(told)} events"
    begun = {row.id for table in (Run, EvalRun, ImprovementSession) for row in _new(round_, table)}
    if missing := set(round_.users.started) - begun:
        yield f"{missing} were started and are missing"


def _may_overspend(round_):
    """Lost calls are charged at their worst, which can use up the price of a session's step."""
    return bool({*faults.CRASHES, *faults.SPOILERS} & {*round_.faults})


def _sessions(round_):
    present = ImprovementSession.agent_id == round_.users.improved
    (session,) = _rows(round_, ImprovementSession, present)
    halts = [Status.WAITING, Status.READY, *([Status.STOPPED] if _may_overspend(round_) else [])]
    if session.status not in halts:
        yield f"it is {session.status}: {session.reason}, {session.detail}"
    if round_.users.retries and not _may_overspend(round_):
        yield "it failed though no reply was lost"


def _work(round_):
    for run in _new(round_, EvalRun):
        tries = _rows(round_, Try, Try.eval_run_id == run.id)
        counts = {run.tries_planned, run.tries_done, len(tries)}
        if not (run.parent_id and _may_overspend(round_)):
            counts.add(sum(each.status.decided for each in tries))
        if run.status is not WorkStatus.COMPLETED or len(counts) > 1:
            yield f"{run.id} is {run.status} ({run.reason}), and its tries count {counts}"
    if running := _new(round_, Run, col(Run.status).in_(UNFINISHED)):
        yield f"{len(running)} chats are still running"
    if _rows(round_, Share):
        yield "a share outlasted its run"
    at_once = round_.provider.books.most_at_once["bulk"]
    if at_once > users.CONCURRENCY and not _may_lose(round_):
        yield f"an eval run made {at_once} calls at once"


def _answers(round_):
    books, stored = round_.provider.books, Counter()
    tried = stored_answers(round_)
    if gone := round_.stored - tried:
        yield f"{len(gone)} stored answers are gone"
    for run in _new(round_, Run, col(Run.output).contains("#")):
        serial = int(run.output.rpartition("#")[2])
        stored[serial] += 1
        if books.questions.get(serial) != run.input or stored[serial] > 1:
            yield f"{run.id} has the answer to another call"
        if run.source is RunSource.EVAL and run.id not in tried:
            yield f"{run.id} belongs to no try"
    again = books.helper_requests.total() - len(books.helper_requests)
    if (lost := len(books.questions) - len(stored) + again) > _may_lose(round_):
        yield f"{lost} paid replies were not kept"


def _ledger(round_):
    books, entries = round_.provider.books, _new(round_, LedgerEntry)
    known = [each for each in entries if not each.unknown]
    calls, unknown = sum(e.calls for e in known), sum(e.calls for e in entries if e.unknown)
    price, slack = sum(USAGE) * NANOS_PER_TOKEN, _may_lose(round_)
    if not 0 <= books.billed - calls <= slack or abs(unknown - books.spoiled) > slack:
        yield f"it has {calls} and {unknown} unknown calls for {books.billed} and {books.spoiled}"
    if sum(each.amount for each in known) != calls * price:
        yield "calls are booked at another price"
    if sum(each.amount for each in entries) < (books.billed + books.spoiled) * price:
        yield "it shows less than the provider bills"
    tallied = _rows(round_, func.sum(Tally.spent), Tally.cap == entries[0].organisation_id)
    if tallied != _rows(round_, func.sum(LedgerEntry.amount)):
        yield "the organisation's budget counts another sum"
    if _rows(round_, Reservation):
        yield "a reservation outlasted its work"


def _events(round_):
    log = sorted(_told(round_), key=lambda event: event.sequence)
    if [each.sequence - round_.first_sequence for each in log] != [*range(1, len(log) + 1)]:
        yield "the log has a gap"
    told = Counter((each.topic, each.kind) for each in log)
    for run in _new(round_, EvalRun):
        starts = {told[run.id, kind] - told[run.id, "paused"] for kind in ("queued", "running")}
        if starts | {told[run.id, "completed"]} != {1}:
            yield f"{run.id} did not tell once of each status"
        moments = [e.created_at for e in log if (e.topic, e.kind) == (run.id, "progress")]
        hasty = sum((b - a).total_seconds() < 1 for a, b in zip(moments, moments[5:], strict=False))
        if hasty:
            yield f"{run.id} told of its progress too often"


def _subscribers(round_):
    log = _told(round_, ~col(Event.topic).startswith("mem_"))
    for each in round_.audience.subscribers:
        due = sorted(event.sequence for event in log if each.topic in (None, event.topic))
        eventually(
            lambda each=each, due=due: each.errors or max(each.cursors, default=0) >= due[-1]
        )
        got = each.cursors
        if each.errors or set(due) - set(got) or any(a >= b for a, b in pairwise(got)):
            yield f"one missed {sorted(set(due) - set(got))} or got events twice {each.errors}"


def _logs(round_):
    for entry in round_.stage.log(round_.began):
        if entry["level"] == "error" and not OUTAGE.search(entry.get("error", "")):
            yield f"{entry['message']} {entry.get('error')}"
