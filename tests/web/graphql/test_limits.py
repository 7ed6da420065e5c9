import pytest
from graphql import get_introspection_query

from tests.subscriptions.watching import WATCH_ALL, new_agent
from tests.web.serving import new_key, wait_until
from tests.web.sockets import connected, opened
from web.graphql import http, quotas

RESULTS = """query($id: ID!) { node(id: $id) { ... on EvalRun { results(first: 1000) {
    totalCount pageInfo { hasNextPage endCursor }
    nodes {
        position outcome exclusion case { id key input referenceAnswer tags note }
        tries {
            side number status error run { id input output status createdAt }
            scores { name passed reason value optional judged unsure quotes }
        }
    }
} } } }"""


def doubling(levels):
    fragments = "".join(
        f"fragment F{n} on Query {{ ...F{n + 1} ...F{n + 1} }}" for n in range(levels)
    )
    return f"{{ ...F0 }} {fragments} fragment F{levels} on Query {{ cursor }}"


def nested(levels):
    inner = "datasets(first: 1) { nodes { agent {" * levels + "id" + "}}}" * levels
    return f'{{ agent(name: "shop") {{ {inner} }} }}'


def test_ordinary_large_operations_pass(live):
    assert "errors" not in live.post(get_introspection_query()).json()
    assert live.code(RESULTS, id="evr_0") == "NOT_FOUND"
    assert live.code(nested(6)) == "NOT_FOUND"


PAST_A_LIMIT = {
    "depth": (nested(7), "TOO_DEEP"),
    "brackets": ("{ a" * 2000 + "}" * 2000, "GRAPHQL_PARSE_FAILED"),
    "aliases": ("{" + " ".join(f"a{n}: cursor" for n in range(1001)) + "}", "TOO_MANY_ALIASES"),
    "fragments": (doubling(40), "TOO_COSTLY"),
    "tokens": ("{" + "cursor " * 10_001 + "}", "DOCUMENT_TOO_LARGE"),
    "characters": (f'{{ agent(name: "{"x" * 1_000_000}") {{ id }} }}', "DOCUMENT_TOO_LARGE"),
    "page": ("{ agents(first: 1001) { totalCount } }", "INVALID"),
}


@pytest.mark.parametrize("limit", PAST_A_LIMIT)
def test_an_operation_past_a_limit_gets_its_code(live, limit):
    query, code = PAST_A_LIMIT[limit]
    assert live.code(query) == code


def test_cost_follows_page_sizes_in_variables(live):
    query = """query($n: Int = 1000) {
        agents(first: $n) { nodes { versions(first: $n) { nodes { id } } } } }"""
    assert "errors" not in live.post(query, n=100).json()
    assert live.code(query) == "TOO_COSTLY"


@pytest.mark.parametrize("levels", [101, 100_000])
def test_deeply_nested_json_is_refused(live, levels):
    body = '{"query": "{ cursor }", "variables": {"a": ' + "[" * levels + "]" * levels + "}}"
    response = live.http.post(live.url, content=body, headers={"content-type": "application/json"})
    assert response.json()["errors"][0]["extensions"]["code"] == "TOO_DEEP"


def test_an_import_of_tens_of_megabytes_is_read(api, live):
    text = '{"input": "Hello?", "output": "Hi."' + " " * 30_000_000 + "}\n"
    query = """mutation($agent: ID!, $file: FileInput!) {
        runsImport(agent: $agent, file: $file) { userErrors { message } } }"""
    response = live.post(query, agent=new_agent(api), file={"name": "runs.jsonl", "text": text})
    assert response.json() == {"data": {"runsImport": {"userErrors": []}}}


@pytest.mark.parametrize("body", [b" " * 2000, [b" " * 900] * 3], ids=["announced", "chunked"])
def test_a_body_past_the_limit_is_refused(live, monkeypatch, body):
    monkeypatch.setattr(http, "MAX_BODY", 1000)
    response = live.http.post(live.url, content=body, headers={"content-type": "application/json"})
    assert response.status_code == 413
    assert response.json()["errors"][0]["extensions"]["code"] == "BODY_TOO_LARGE"


def test_the_request_rate_is_limited_for_each_key_across_transports(api, live, monkeypatch):
    monkeypatch.setattr(quotas, "MAX_PER_MINUTE", 2)
    with connected(live) as socket:
        first, second = live.post("{ cursor }"), live.post("{ cursor }")
        socket.subscribe("{ cursor }")
        assert socket.error() == "RATE_LIMITED"
    assert (first.status_code, second.status_code) == (200, 429)
    assert 0 < int(second.headers["retry-after"]) <= 60
    assert live.post("{ cursor }", key=new_key(api)).status_code == 200


def test_open_subscriptions_and_sockets_are_limited_and_given_back(api, live, monkeypatch):
    monkeypatch.setattr(quotas, "MAX_OPEN", 1)
    with connected(live) as socket, opened(live) as another:
        socket.subscribe(WATCH_ALL, "1")
        wait_until(lambda: live.app.state.relay.subscriptions)
        socket.subscribe(WATCH_ALL, "2")
        assert socket.error() == "TOO_MANY_SUBSCRIPTIONS"
        another.send("connection_init", payload={"authorization": live.key})
        assert another.close_code() == 1013
        socket.send("complete", id="1")
        socket.subscribe(WATCH_ALL, "3", after="0")
        new_agent(api)
        assert socket.receive()["type"] == "next"
