"""The job that carries a live run on, until it ends or waits for someone."""

import asyncio
import copy

from sqlmodel import col, update

from llm.messages import ProviderError
from models.agents import Agent
from models.chats import OpenRun
from models.runs import Run
from models.spending import Purpose
from rules.conversation import Question, RunSource, RunStatus
from rules.errors import Refusal
from rules.permissions import Permission
from rules.progress import WorkStatus
from rules.spec import Candidate
from services.access.callers import identify
from services.access.policy import require
from services.runs import open_runs
from services.runs.answering import Answering, Live
from services.runs.approvals import ask_for_approvals
from services.runs.loop import converse
from services.runs.prepared import Prepared, prepare
from services.runs.transcript import Transcript
from services.spending.caps import Account
from services.spending.gateway import Gateway
from services.spending.meter import Meter, OutOfBudget
from services.work.execution import Halt, Work
from services.work.transaction import Tx

CONCURRENCY = 8
STREAM_PAUSE = 0.08
"""Seconds between two writes of the text so far."""
STREAMED_PER_SECOND = 100_000
"""Each write holds the whole text, so a long one is written less often."""


class _Reporter:
    """Writes the transcript and the text so far, one write after another."""

    def __init__(self, work: Work, transcript: Transcript) -> None:
        self._work, self._transcript = work, transcript
        self._pieces: list[str] = []
        self._more = asyncio.Event()
        self._turn = asyncio.Lock()

    def on_text(self, piece: str) -> None:
        self._pieces.append(piece)
        self._more.set()

    async def save(self) -> None:
        """Text before a tool call is not part of the answer."""
        async with self._turn:
            self._pieces.clear()
            await self._work.write(_keep, self._work.subject_id, copy.deepcopy(self._transcript))

    async def stream(self) -> None:
        while await self._more.wait():
            async with self._turn:
                self._more.clear()
                text = "".join(self._pieces)
                await self._work.write(_show, self._work.subject_id, text)
            await asyncio.sleep(max(STREAM_PAUSE, len(text) / STREAMED_PER_SECOND))


async def run_chat(work: Work) -> None:
    run, state, prepared = await work.read(_load, work.subject_id)
    transcript = Transcript.restored(state.transcript)
    reporter = _Reporter(work, transcript)
    live = Live(run.id, run.end_user, state.remembers, reporter.save, reporter.on_text)
    question = Question(input=run.input, history=run.history, variables=run.variables)
    purpose = Purpose.PRODUCTION if run.source is RunSource.PRODUCTION else Purpose.EVALS
    account = Account(run.organisation_id, run.agent_id, purpose, run.id)
    async with (
        Meter(work.store, account, lambda tx, results: None, work) as meter,
        asyncio.TaskGroup() as tasks,
    ):
        streaming = tasks.create_task(reporter.stream())
        await _answer(Answering(prepared, question, Gateway(meter, CONCURRENCY), live, transcript))
        streaming.cancel()
    await work.finish(_leave, run.id, transcript)


def halt(tx: Tx, run_id: str, status: WorkStatus, reason: str) -> None:
    open_runs.stop(tx, run_id, RunStatus.FAILED, reason)


def _load(tx: Tx, run_id: str) -> tuple[Run, OpenRun, Prepared]:
    """With the rights of whoever asked, and never those of whoever approved a call."""
    run, state = tx.db.get_one(Run, run_id), tx.db.get_one(OpenRun, run_id)
    tx.act_as(identify(tx, state.member_id, state.key_id))
    require(tx, Agent, run.agent_id, Permission.RUN)
    return run, state, prepare(tx, Candidate(spec=state.spec))


async def _answer(run: Answering) -> None:
    try:
        await converse(run)
    except OutOfBudget as error:
        run.transcript.end(RunStatus.BUDGET_EXCEEDED, error=str(error))
    except (Halt, ProviderError, Refusal) as error:
        run.transcript.end(RunStatus.FAILED, error=str(error))


def _keep(tx: Tx, run_id: str, transcript: Transcript) -> None:
    open_runs.keep(tx, tx.db.get_one(Run, run_id), transcript)


def _show(tx: Tx, run_id: str, text: str) -> None:
    tx.db.exec(update(Run).where(col(Run.id) == run_id).values(output=text))
    tx.emit(run_id, "run.progressed")


def _leave(tx: Tx, run_id: str, transcript: Transcript) -> None:
    run = tx.db.get_one(Run, run_id)
    if transcript.status is RunStatus.RUNNING:
        open_runs.park(tx, run, transcript)
        ask_for_approvals(tx, run, transcript)
    else:
        open_runs.keep(tx, run, transcript)
