"""What is read from tallies, against a recount of the rows, after writes in any order."""

import asyncio
import itertools
from collections import Counter
from datetime import timedelta
from statistics import fmean

import pytest
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, rule, run_state_machine_as_test
from sqlmodel import select

from models.agents import Agent, Deployment, Environment
from models.columns import now
from models.datasets import Case
from models.gaps import Gap, GapKind
from models.runs import Run
from models.spending import LedgerEntry
from rules.conversation import UNFINISHED, RunRecord, RunSource, RunStatus, Thumb
from rules.money import to_usd
from services.access.callers import found_organisation
from services.erasure.activity import apply_retention
from services.gaps import grouping
from services.runs.listing import RunFilter, list_runs
from services.suggestions.evidence import conversations
from services.traces.runs import Placed, store_runs
from tests import shop
from tests.support import Api

USERS = st.sampled_from(["ada", "bo"])
STATUSES = st.sampled_from(["COMPLETED", "FAILED", "CANCELLED", "AWAITING_APPROVAL"])
PICK = st.integers(0, 1000)
RECORDS = st.fixed_dictionaries(
    {
        "status": STATUSES,
        "user": USERS,
        "rating": st.sampled_from([None, "UP", "DOWN"]),
        "comment": st.sampled_from([None, "Wrong."]),
        "version": st.sampled_from([None, 1, 2]),
        "latencyMs": st.sampled_from([None, 0, 250]),
        "costUsd": st.sampled_from([None, "0.002", "3"]),
        "age": st.sampled_from([0, 0, 2, 29.9, 30.1, 45]),
    }
)
FIGURES = """figures { version runs ratedDown { count } failed { count }
    costUsd { count } latencyMs { value } }"""


class Traffic(RuleBasedStateMachine):
    def __init__(self, store, server):
        super().__init__()
        with store.writing(None) as tx:
            self.api = Api(store, found_organisation(tx, "Theirs"))
        self.store, self.numbers, self.links = store, itertools.count(), {}
        self.shop = shop.open_shop(self.api, server, cases=[])

    def rows(self, table):
        with self.store.reading(None) as tx:
            own = table.organisation_id == self.api.caller.organisation_id
            return tx.db.exec(select(table).where(own).order_by(table.id.desc())).all()

    def some_run(self, pick):
        runs = [run for run in self.rows(Run) if run.source is RunSource.PRODUCTION]
        return runs[pick % len(runs) :][:1] if runs else []

    @rule(records=st.lists(RECORDS, min_size=2, max_size=8))
    def record(self, records):
        runs = [
            {name: value for name, value in each.items() if name != "age"}
            | {"input": f"Question {next(self.numbers)}", "output": "An answer"}
            | {"createdAt": (now() - timedelta(each["age"])).isoformat()}
            for each in records
        ]
        self.api.do("runsRecord", agent=self.shop.agent, runs=runs)

    @rule(pick=PICK, user=USERS, thumb=st.sampled_from(["UP", "DOWN"]))
    def rate(self, pick, user, thumb):
        for run in self.some_run(pick):
            self.api.do("runRate", agent=self.shop.agent, run=run.id, thumb=thumb, user=user)

    @rule(spans=st.sampled_from(["a", "b", "ab"]), failed=st.booleans(), cost=st.integers(0, 2))
    def spans_arrive(self, spans, failed, cost):
        """Later ones amend a run, or make one run of two."""
        status = RunStatus.FAILED if failed else RunStatus.COMPLETED
        record = RunRecord(id=spans, trace_id="t", input="Hi", status=status, cost_usd=cost)
        with self.store.writing(self.api.caller) as tx:
            store_runs(tx, [([Placed(self.shop.agent, record, list(spans))], self.links)])

    @rule(pick=PICK)
    def meet_a_gap(self, pick):
        for run in self.some_run(pick):
            lack = grouping.lack_in(run, GapKind.ANSWER, ["bulbs", "wrapping"][pick % 2], False)
            with self.store.writing(self.api.caller) as tx:
                grouping.place(tx, self.shop.agent, [lack])

    @rule(pick=PICK)
    def make_a_case(self, pick):
        for run in self.some_run(pick):
            self.api.attempt("casesAddFromRuns", dataset=self.shop.dataset, runs=[run.id])

    @rule()
    def publish(self):
        shop.write_instructions(self.api, self.shop.agent, f"Be brief {next(self.numbers)}.")
        self.api.do("agentPublish", id=self.shop.agent)

    @rule(user=USERS)
    def erase(self, user):
        self.api.do("personErase", endUser=user)

    @rule()
    def expire(self):
        self.api.do("retentionSet", days=10)
        asyncio.run(apply_retention(self.store))
        self.api.do("retentionSet", days=None)

    def teardown(self):
        """A tally that went wrong stays wrong, so one look at the end is enough."""
        deployments = self.rows(Deployment)
        runs = [run for run in self.rows(Run) if run.source is RunSource.PRODUCTION]
        versions = {run.id: version_of(run, deployments) for run in runs}
        self.lists_agree(runs, versions)
        self.figures_agree([run for run in runs if run.status not in UNFINISHED], versions)
        self.evidence_agrees(runs, versions)
        self.spending_agrees()
        self.topics_agree()

    def lists_agree(self, runs, versions):
        rated = {Thumb.DOWN: (1, 2), Thumb.UP: (4,)}
        for status, thumb, version in itertools.product(
            (None, RunStatus.FAILED), (None, *Thumb), (None, 1, 2)
        ):
            wanted = [
                run.id
                for run in runs
                if status in (None, run.status) and version in (None, versions[run.id])
                if thumb is None or run.standing in rated[thumb]
            ]
            with self.store.reading(self.api.caller) as tx:
                which = RunFilter(status=status, thumb=thumb, version=version)
                listing = list_runs(tx, self.shop.agent, which)
                assert (listing.count(tx), paged(tx, listing)) == (len(wanted), wanted)

    def figures_agree(self, ended, versions):
        selection = f"versions {{ nodes {{ number inProduction {{ {FIGURES} }} }} }}"
        for found in self.api.node(self.shop.agent, "Agent", selection)["versions"]["nodes"]:
            own = [run for run in ended if versions[run.id] == found["number"]]
            assert found["inProduction"] == (figures(found["number"], own) if own else None)

    def evidence_agrees(self, runs, versions):
        (production,) = self.rows(Environment)
        recent = [run for run in runs if run.standing and run.created_at > now() - timedelta(30)]
        served = [run for run in recent if versions[run.id] == production.version]
        attention = self.api.node(self.shop.agent, "Agent", "needsAttention")["needsAttention"]
        assert attention == any(run.standing < 4 for run in served)
        with self.store.reading(self.api.caller) as tx:
            cased = set(tx.db.exec(select(Case.source_run_id)))
            items, available = conversations(tx, tx.db.get(Agent, self.shop.agent))
        ranked = sorted(
            recent, key=lambda run: (run.standing == 4, run not in served, run.standing)
        )
        wanted = [run.id for run in ranked if run.id not in cased]
        assert ([item.run_id for item in items], available) == (wanted, len(wanted))

    def spending_agrees(self):
        for days in (0.5, 29.95, 50):
            since = now() - timedelta(days)
            entries = [each for each in self.rows(LedgerEntry) if each.created_at >= since]
            found = self.api.query(f'{{ spending(since: "{since.isoformat()}") {{ usd calls }} }}')
            usd, calls = found["spending"][0].values()
            assert float(usd) == float(to_usd(sum(each.amount for each in entries)))
            assert calls == sum(each.calls for each in entries)

    def topics_agree(self):
        selection = "knowledgeTopics { nodes { id gapCount } }"
        found = self.api.node(self.shop.agent, "Agent", selection)["knowledgeTopics"]["nodes"]
        counts = Counter(gap.topic_id for gap in self.rows(Gap))
        assert {topic["id"]: topic["gapCount"] for topic in found} == counts


def version_of(run, newest_first):
    then = (each.version for each in newest_first if each.created_at <= run.created_at)
    return run.version or next(then, newest_first[-1].version)


def paged(tx, listing, after=None):
    page = listing.page(tx, 3, after)
    return page.cursors + (paged(tx, listing, page.cursors[-1]) if page.has_next else [])


def figures(version, runs):
    costs = sum(run.cost > 0 for run in runs)
    times = [run.latency_ms for run in runs if run.latency_ms is not None]
    return {
        "figures": {
            "version": version,
            "runs": len(runs),
            "ratedDown": {"count": sum(run.standing in (1, 2) for run in runs)},
            "failed": {"count": sum(run.status is RunStatus.FAILED for run in runs)},
            "costUsd": {"count": costs} if costs else None,
            "latencyMs": {"value": pytest.approx(fmean(times))} if times else None,
        }
    }


def test_tallies_agree_with_a_recount_after_any_writes(store, model_server):
    limits = settings(
        max_examples=8, stateful_step_count=20, suppress_health_check=list(HealthCheck)
    )
    run_state_machine_as_test(lambda: Traffic(store, model_server), settings=limits)
