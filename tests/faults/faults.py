"""The faults. Each takes the round, and has ended when it returns."""

import contextlib
import os
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from sqlmodel import col, select, update

from models.columns import now
from models.work import Job
from tests.faults.processes import end, is_alive
from tests.faults.subscribers import Subscriber
from tests.servers import eventually

STORM = 12
LONGEST_FREEZE = 3


def kill_server(round_):
    round_.stage.restart_server(round_.random.choice(list(round_.stage.urls)), signal.SIGKILL)


def stop_server(round_):
    round_.stage.restart_server(round_.random.choice(list(round_.stage.urls)), signal.SIGTERM)


def kill_worker(round_):
    round_.stage.restart_worker(round_.random.choice(round_.stage.workers()), signal.SIGKILL)


def stop_worker(round_):
    round_.stage.restart_worker(round_.random.choice(round_.stage.workers()), signal.SIGTERM)


def freeze_worker(round_):
    """Its leases are aged in place of waiting. Frozen inside a write, it holds everyone up."""
    stage, pid = round_.stage, round_.random.choice(round_.stage.workers())
    its = col(Job.holder).endswith(f":{pid}") & col(Job.lease).is_not(None)

    def age_leases():
        with stage.writing() as tx:
            tx.db.exec(update(Job).where(its).values(due_at=now()))

    def subjects():
        with stage.store.reading(None) as tx:
            return set(tx.db.exec(select(Job.subject_id).where(its)))

    with stage.another_worker(), ThreadPoolExecutor(1) as aside:
        os.kill(pid, signal.SIGSTOP)
        round_.aftermath.append(partial(_has_let_go, stage, pid, subjects(), now()))
        ageing, deadline = aside.submit(age_leases), time.monotonic() + LONGEST_FREEZE
        eventually(lambda: not subjects() or time.monotonic() > deadline)
        round_.let_time_pass()
        os.kill(pid, signal.SIGCONT)
        ageing.result()


def _has_let_go(stage, pid, subjects, since):
    """Until then it may yet report costs, though no job of its own is left."""
    later = (each for each in stage.log(since) if each["process"] == pid)
    return subjects <= {each.get("subject") for each in later} or not is_alive(pid)


def fill_disk(round_):
    with round_.stage.full_disk():
        _until_replies_pile_up(round_)


def crash_postgresql(round_):
    with round_.stage.crashed_postgresql():
        _until_replies_pile_up(round_)


def kill_redis(round_):
    with round_.stage.killed_redis():
        round_.let_time_pass()


def flush_redis(round_):
    round_.stage.flush_redis()


def provider_hangs(round_):
    _misbehave(round_, "hang")


def provider_throttles(round_):
    _misbehave(round_, "refuse")


def provider_sends_nonsense(round_):
    _misbehave(round_, "nonsense")


def subscriber_stalls(round_):
    round_.audience.add(Subscriber(None, "stall"))


def subscribers_storm(round_):
    topics = (round_.random.choice([None, round_.users.notes]) for _ in range(STORM))
    storm = [round_.audience.add(Subscriber(topic, "flap")) for topic in topics]
    round_.let_time_pass()
    for subscriber in storm:
        subscriber.habit = "steady"


def run_command(round_):
    command = _evaluate(round_)
    assert command.wait() == 0, command.output()


def kill_command(round_):
    round_.provider.books.most_at_once["clerk"] = 0
    command = _evaluate(round_)
    eventually(lambda: round_.provider.books.most_at_once["clerk"] or not is_alive(command.pid))
    with contextlib.suppress(ProcessLookupError):
        end(command.pid, signal.SIGKILL)


def _evaluate(round_):
    return round_.stage.start("eval", "run", "answer:clerk", "--yes", "--no-write")


def _until_replies_pile_up(round_):
    """No call starts while it cannot be reserved."""
    eventually(lambda: not round_.provider.at_once.total())
    round_.let_time_pass()


def _misbehave(round_, mood):
    provider = round_.provider
    before, provider.mood = provider.troubled.total(), mood
    eventually(lambda: provider.troubled.total() > before)
    round_.let_time_pass()
    provider.mood = None


CRASHES = [kill_worker, freeze_worker, kill_command]
"""These lose the calls in flight. No other fault may lose anything."""
SPOILERS = [provider_hangs, provider_sends_nonsense]
ANYWHERE = [
    *CRASHES,
    *SPOILERS,
    kill_server,
    stop_server,
    stop_worker,
    fill_disk,
    provider_throttles,
    subscriber_stalls,
    subscribers_storm,
    run_command,
]
SCALED_ONLY = [crash_postgresql, kill_redis, flush_redis]
