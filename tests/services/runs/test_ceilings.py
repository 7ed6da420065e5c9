"""The most that an eval run of an agent with tools can cost."""

from decimal import Decimal

import pytest

from tests.chatting import results_of
from tests.scripted.server import Say
from tests.services.evals.running import evaluate, finished
from tests.services.knowledge.library import create

SEARCH = ("search_knowledge", {"query": "refunds"})


@pytest.fixture
def searching(api, bot):
    """A dataset with one case, whose agent's searches give the longest results, and its prices."""
    create(api, files={f"{n}.md": f"Rule {n} on refunds. " * 45 for n in range(6)})
    dataset = bot(knowledge=["handbook"]).dataset({"input": "Refunds?", "contains": "Yes"})
    return dataset, api.node(dataset, "Dataset", "evalEstimate { likelyUsd atMostUsd }")[
        "evalEstimate"
    ]


def test_the_ceiling_is_near_what_an_agent_costs_that_uses_every_step(api, searching, model_server):
    dataset, prices = searching
    model_server.script = lambda _: Say(None, [SEARCH])

    run = evaluate(api, dataset, confirmed=prices["atMostUsd"])

    assert (run["status"], len(model_server.requests)) == ("COMPLETED", 10)
    assert Decimal(prices["atMostUsd"]) < Decimal(run["costUsd"]) * Decimal("2.5")


def test_a_run_that_would_pass_its_ceiling_pauses_below_it(api, searching, model_server):
    dataset, prices = searching
    model_server.script = lambda body: (
        Say(None, [SEARCH] * 30) if len(results_of(body)) < 90 else "Yes"
    )

    run = evaluate(api, dataset, confirmed=prices["atMostUsd"])

    assert run["status"] == "PAUSED"
    assert Decimal(run["costUsd"]) <= Decimal(prices["atMostUsd"])
    api.do("evalRunResume", id=run["id"], moreUsd="5")
    assert finished(api, run["id"])["sides"][0]["rate"]["passed"] == 1
