from datetime import timedelta

import pytest

from models.columns import now
from tests import shop
from tests.releases import BAD

FIGURES = """figures { runs ratedDown { count interval } failed { count }
    latencyMs { value interval } costUsd { count value } } before { version runs }
    ratedDownChange { value low high } summary"""


def record(releases, count, name, **fields):
    runs = [{"id": f"{name}{n}", "input": "Hi", "output": "Hello"} | fields for n in range(count)]
    file = {"name": "runs.jsonl", "text": shop.jsonl(runs)}
    releases.api.do("runsImport", agent=releases.agent, file=file)


def in_production(api, agent):
    found = api.node(agent, "Agent", f"latestVersion {{ inProduction {{ {FIGURES} }} }}")
    return found["latestVersion"]["inProduction"]


def needs_attention(api):
    return api.query("{ agents { nodes { needsAttention } } }")["agents"]["nodes"][0][
        "needsAttention"
    ]


def test_a_version_stands_beside_the_one_before(api, releases):
    record(releases, 10, "old", rating="down", created_at=(now() - timedelta(days=3)).isoformat())
    record(releases, 5, "fine")
    releases.publish(BAD)
    record(releases, 5, "late", version=1)
    quick = {"input": "Hi", "output": "Hello", "latencyMs": 100, "costUsd": "0.02"}
    slow = {"input": "Hi", "status": "FAILED", "latencyMs": 300}
    runs = [run | {"id": f"new{n}"} for n, run in enumerate([quick, slow] * 10)]
    api.do("runsRecord", agent=releases.agent, runs=runs)

    found = in_production(api, releases.agent)

    assert found["before"] == {"version": 1, "runs": 20}
    assert found["figures"]["ratedDown"]["interval"] == pytest.approx([0, 0.1611], abs=1e-4)
    assert found["figures"]["latencyMs"]["interval"] == pytest.approx([152, 248], abs=0.2)
    assert found["figures"]["costUsd"] == {"count": 10, "value": "0.02"}
    assert found["ratedDownChange"]["value"] == -0.5
    assert found["summary"] == (
        "0 rated down and 10 failed of 20. Against v1, fewer are rated down and more fail."
    )
    assert in_production(api.as_role("viewer"), releases.agent) is None


def test_runs_after_a_rollback_count_for_the_version_that_came_back(api, releases):
    releases.publish(BAD)
    record(releases, 1, "during", rating="down")
    api.do("environmentRollback", id=releases.production)
    record(releases, 3, "after")

    found = in_production(api, releases.agent)

    assert (found["figures"]["runs"], found["before"]["runs"]) == (1, 3)
    assert found["summary"].endswith("Against v1, more are rated down.")


def test_only_recent_trouble_of_the_serving_version_needs_attention(api, releases):
    record(releases, 1, "old", rating="down", created_at=(now() - timedelta(days=31)).isoformat())
    record(releases, 1, "liked", rating="up")
    assert needs_attention(api) is False
    record(releases, 1, "new", status="failed")
    assert needs_attention(api) is True
    assert needs_attention(api.as_role("viewer")) is None
    releases.publish(BAD)
    assert needs_attention(api) is False
