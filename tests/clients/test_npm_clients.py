"""The reference clients from npm, against a real server."""

import json
import subprocess
from pathlib import Path

import pytest

from tests.subscriptions.watching import new_agent

HERE = Path(__file__).parent

pytestmark = pytest.mark.skipif(
    not (HERE / "node_modules").exists(), reason="needs `npm ci` in tests/clients"
)


def node(script, *arguments):
    done = subprocess.run(
        ["node", HERE / script, *arguments], capture_output=True, text=True, timeout=90
    )
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def test_every_graphql_over_http_audit_passes(live):
    results = node("audits.js", live.url, live.key)
    assert [each for each in results if each["status"] != "ok"] == []
    assert len(results) == 61


@pytest.mark.parametrize("transport", ["ws", "sse"])
def test_a_client_queries_mutates_subscribes_and_resumes(api, live, transport):
    assert node("stream.js", transport, live.url, live.key, new_agent(api)) == {
        "kinds": ["published", "environment.promoted", "draft.changed"],
        "codes": ["GRAPHQL_VALIDATION_FAILED", "NOT_FOUND"],
    }
