"""People, dying workers, redelivered messages, edits and the clock, in any order."""

import asyncio
import itertools
import json
from collections import Counter
from datetime import timedelta
from decimal import Decimal

import pytest
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)
from sqlmodel import col, update

from llm.call import close_clients
from models.columns import now
from models.sessions import ImprovementSession
from models.work import Job
from services.access.callers import found_organisation
from services.app import executor_for
from services.sessions import endings
from services.work import outbox
from tests import shop
from tests.scripted.improver import Fix
from tests.scripted.server import Fail
from tests.support import Api

SESSIONS = """sessions { nodes { id status step finishedAt spentUsd budgetUsd decidedBy { id }
    charges { expense attempt } trainingRun { id }
    attempts { number verdict request { id trainingRun { id } } test { id } firstTest { id } }
} }"""
CASES = [case | {"split": None} for case in shop.CASES]


class Sessions(RuleBasedStateMachine):
    def __init__(self, store, server, opening, reached):
        super().__init__()
        self.opening, self.reached = opening, reached
        with store.writing(None) as tx:
            self.api = Api(store, found_organisation(tx, "Theirs"))
        self.server, self.edits = server, itertools.count()
        server.reset()
        self.shop = shop.open_shop(self.api, server, cases=CASES)
        self.confirmed, self.finished, self.delivered = Decimal(0), {}, []
        self.start("5")

    @initialize()
    def get_under_way(self):
        """Left to chance, hardly a session would live to see its test."""
        steps, useful = self.opening
        self.work("lives" if steps else "is late", useful)
        self.go_on(1, steps, "lives", useful)

    def teardown(self):
        for session in self.sessions():
            self.api.attempt("sessionCancel", id=session["id"])

    def sessions(self):
        return self.api.node(self.shop.agent, "Agent", SESSIONS)["sessions"]["nodes"]

    def pay(self, mutation, estimate, left, **arguments):
        if (
            estimate
            and not self.api.attempt(mutation, confirmedUsd=estimate["atMostUsd"], **arguments)[
                "userErrors"
            ]
        ):
            assert Decimal(estimate["likelyUsd"]) <= max(left, 0), "a step began beyond the budget"
            self.confirmed += Decimal(estimate["atMostUsd"])

    @rule(budget=st.sampled_from(["5", "5", "0.002"]))
    def start(self, budget):
        found = self.api.node(self.shop.agent, "Agent", "sessionEstimate { likelyUsd atMostUsd }")
        self.pay(
            "sessionStart",
            found["sessionEstimate"],
            Decimal(budget),
            agent=self.shop.agent,
            budgetUsd=budget,
        )

    @rule(
        clicks=st.integers(1, 2),
        times=st.integers(1, 3),
        fate=st.sampled_from(["lives", "lives", "dies", "is refused", "is late"]),
        useful=st.booleans(),
    )
    def go_on(self, clicks, times, fate, useful):
        for _ in range(times):
            latest = self.sessions()[0]
            selection = "nextStepEstimate { likelyUsd atMostUsd }"
            estimate = self.api.node(latest["id"], "ImprovementSession", selection)[
                "nextStepEstimate"
            ]
            left = Decimal(latest["budgetUsd"]) - Decimal(latest["spentUsd"])
            for _ in range(clicks):
                self.pay("sessionContinue", estimate, left, id=latest["id"])
            self.work(fate, useful)

    @rule(fate=st.sampled_from(["lives", "dies", "is refused"]), useful=st.booleans())
    def work(self, fate, useful):
        fix = Fix(
            shop.COMMENT, shop.STALE if useful else None, shop.CURRENT if useful else "Smile."
        )
        self.server.script = (lambda _: Fail(401)) if fate == "is refused" else shop.script(fix)
        if fate != "is late":
            asyncio.run(self.deliver(fate == "dies"))

    async def deliver(self, dies):
        store, never = self.api.store, asyncio.Event()
        while jobs := await store.read(None, outbox.due):
            for job in jobs if dies else ():
                await store.write(job.organisation_id, outbox.claim, job.id)
                await store.write(
                    job.organisation_id, lambda tx: tx.db.exec(update(Job).values(due_at=now()))
                )
            self.delivered += jobs
            await asyncio.gather(
                *(executor_for(store).execute(job, never) for job in jobs + self.delivered[-4:])
            )
        await close_clients()

    @rule(
        name=st.sampled_from(
            [
                "sessionRetry",
                "sessionRetry",
                "sessionFinish",
                "sessionDiscard",
                "sessionCancel",
                "sessionAttemptSelect",
            ]
        ),
        which=st.integers(0, 1),
    )
    def decide(self, name, which):
        session = self.sessions()[-which]
        self.api.attempt(name, id=session["id"], **({"attempt": 1} if "Select" in name else {}))

    @precondition(lambda self: self.sessions()[0]["status"] == "READY")
    @rule(publish=st.booleans())
    def finish(self, publish):
        self.api.attempt("sessionFinish", id=self.sessions()[0]["id"], publish=publish)

    @rule(what=st.sampled_from(["draft", "questions", "publish", "clock"]))
    def meddle(self, what):
        api, number = self.api, next(self.edits)
        if what == "draft":
            shop.write_instructions(api, self.shop.agent, f"{shop.INSTRUCTIONS}Edit {number}.\n")
        elif what == "questions":
            api.do("casesCreate", dataset=self.shop.dataset, cases=[{"input": f"More {number}?"}])
        elif what == "publish":
            api.do("agentPublish", id=self.shop.agent)
        else:
            with api.store.writing(api.caller) as tx:
                ours = col(ImprovementSession.agent_id) == self.shop.agent
                tx.db.exec(
                    update(ImprovementSession)
                    .where(ours)
                    .values(active_at=now() - timedelta(days=8))
                )
            asyncio.run(endings.look_after(api.store))

    @invariant()
    def holds(self):
        sessions = self.sessions()
        assert sum(session["finishedAt"] is None for session in sessions) <= 1
        assert sum(Decimal(session["spentUsd"]) for session in sessions) <= self.confirmed
        for session in sessions:
            paid = Counter((charge["expense"], charge["attempt"]) for charge in session["charges"])
            assert set(paid.values()) <= {1}, "a step was paid twice"
            assert len(session["attempts"]) <= 3
            if session["finishedAt"]:
                assert self.finished.setdefault(session["id"], session) == session
        self.nothing_was_asked_twice()
        self.each_step_ran_once(sessions)
        self.reached.update((each["status"], each["step"]) for each in sessions)

    def each_step_ran_once(self, sessions):
        """A second request or eval run for a step would be one that no session names."""
        selection = "requests { nodes { id } } evalRuns { nodes { id } }"
        found = self.api.node(self.shop.agent, "Agent", selection)
        named = json.dumps(sessions)
        assert all(work["id"] in named for kind in found.values() for work in kind["nodes"])

    def nothing_was_asked_twice(self):
        """Each answer that the ledger has is one stored try."""
        selection = "spending { purpose calls } runs(source: EVAL) { totalCount }"
        found = self.api.node(self.shop.agent, "Agent", selection)
        calls = {line["purpose"]: line["calls"] for line in found["spending"]}
        assert calls["EVALS"] == found["runs"]["totalCount"]


@pytest.mark.parametrize(
    ("steps", "useful", "state"),
    [
        (0, True, ("QUEUED", "UNDERSTAND")),
        (1, True, ("WAITING", "CHANGES")),
        (2, True, ("READY", "RESULT")),
        (2, False, ("STOPPED", "RESULT")),
    ],
)
def test_no_order_of_events_breaks_a_promise(store, model_server, steps, useful, state):
    limits = settings(
        max_examples=3, stateful_step_count=7, suppress_health_check=list(HealthCheck)
    )
    reached = set()

    run_state_machine_as_test(
        lambda: Sessions(store, model_server, (steps, useful), reached), settings=limits
    )

    assert state in reached
