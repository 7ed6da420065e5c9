import json

import pytest

from tests.subscriptions.watching import new_agent
from tests.web.serving import wait_until
from web.graphql import documents, http

COUNT = "{ agents { totalCount } }"


def test_a_key_reads_over_http(live):
    assert live.post(COUNT).json() == {"data": {"agents": {"totalCount": 0}}}


def test_nothing_is_answered_without_a_valid_key(live):
    response = live.post("{ __schema { types { name } } }", key="rdk_wrong")
    assert (response.status_code, response.headers["www-authenticate"]) == (401, "Bearer")
    assert response.json()["errors"][0]["extensions"] == {"code": "UNAUTHENTICATED"}


def test_a_later_mutation_has_the_rights_that_an_earlier_one_left(api, live):
    me = live.post("{ viewer { member { id } } }").json()["data"]["viewer"]["member"]["id"]
    steps = """mutation($me: ID!) {
        memberUpdate(id: $me, role: VIEWER) { userErrors { code } }
        organisationRename(name: "Mine") { userErrors { code } }
        memberRemove(id: $me) { userErrors { code } }
        keyCreate(name: "spare") { userErrors { code } }
    }"""

    answers = live.post(steps, me=me).json()["data"].values()

    refused = [{"code": "FORBIDDEN"}]
    assert [each["userErrors"] for each in answers] == [[], refused, [], refused]


def test_a_key_that_ends_while_its_request_arrives_gets_no_answer(api, live, monkeypatch):
    monkeypatch.setattr(http, "ADMITTED_SECONDS", 0)
    (key,) = api.query("{ keys { nodes { id } } }")["keys"]["nodes"]

    def slowly():
        yield b" "
        wait_until(lambda: live.app.state.quotas._requests)
        api.do("keyRevoke", id=key["id"])
        yield json.dumps({"query": COUNT}).encode()

    as_json = {"content-type": "application/json"}
    assert live.http.post(live.url, content=slowly(), headers=as_json).status_code == 401


def test_a_get_changes_nothing(api, live):
    agent = new_agent(api)
    query = f'mutation {{ agentPublish(id: "{agent}") {{ agent {{ id }} }} }}'
    for accept in ("application/json", "text/event-stream"):
        response = live.http.get(live.url, params={"query": query}, headers={"accept": accept})
        assert (response.status_code, response.headers["allow"]) == (405, "POST")
    assert api.node(agent, "Agent", "latestVersion { id }") == {"latestVersion": None}


@pytest.mark.parametrize(
    ("accept", "status", "media"),
    [
        ("application/graphql-response+json, application/json", 400, "graphql-response+json"),
        ("application/graphql-response+json;q=0.5, application/json", 200, "json"),
        ("application/json;q=0, image/png", 406, "json"),
    ],
)
def test_the_accepted_type_decides_the_status_of_a_faulty_operation(live, accept, status, media):
    response = live.post("{ nothing }", headers={"accept": accept})
    assert response.status_code == status
    assert response.headers["content-type"] == f"application/{media}; charset=utf-8"


@pytest.mark.parametrize(
    "body",
    [b"\xff\xfe{", b"[]", b'{"query": "{ cursor }", "variables": {"a": NaN}}', b"9" * 5000],
    ids=["bytes", "batch", "nan", "number"],
)
def test_a_body_that_is_no_request_is_a_bad_request(live, body):
    response = live.http.post(live.url, content=body, headers={"content-type": "application/json"})
    assert response.status_code == 400
    assert response.json()["errors"][0]["extensions"]["code"] == "BAD_REQUEST"


def test_a_refusal_in_a_field_has_a_code_and_spares_the_other_fields(live):
    answer = live.post('{ agent(name: "none") { id } agents { totalCount } }').json()
    assert answer["data"] == {"agent": None, "agents": {"totalCount": 0}}
    (error,) = answer["errors"]
    assert (error["path"], error["extensions"]) == (["agent"], {"code": "NOT_FOUND"})


def test_an_unexpected_error_is_masked_and_logged_under_its_id(live, monkeypatch, caplog):
    def crash(*_):
        raise RuntimeError("a private detail")

    monkeypatch.setattr("services.agents.drafts.list_agents", crash)
    response = live.post(COUNT)
    extensions = response.json()["errors"][0]["extensions"]
    assert extensions["code"] == "INTERNAL"
    assert "private" not in response.text
    assert extensions["errorId"] in caplog.text and "a private detail" in caplog.text


def test_nul_and_lone_surrogates_are_stored_as_visible_characters(api, live):
    agent = new_agent(api)
    query = r"""mutation($id: ID!, $text: String) {
        agentDraftUpdate(id: $id, revision: 1, spec: {instructions: $text, description: "\u0000"}) {
            agent { draft { spec { instructions description } } } } }"""
    body = json.dumps({"query": query, "variables": {"id": agent, "text": "a\x00b\ud83d"}})
    response = live.http.post(live.url, content=body, headers={"content-type": "application/json"})
    spec = response.json()["data"]["agentDraftUpdate"]["agent"]["draft"]["spec"]
    assert spec == {"instructions": "a\u2400b\ufffd", "description": "\u2400"}
    assert live.code(r'{ node(id: "agt_\u0000") { id } }') == "NOT_FOUND"


def test_a_document_is_checked_once_and_the_cache_is_bounded(live, monkeypatch):
    checked, check = [], documents._check
    monkeypatch.setattr(documents, "_check", lambda text: checked.append(text) or check(text))
    monkeypatch.setattr(documents, "CACHED_CHARACTERS", 400)
    queries = [f"{{ c{number}: cursor }}" for number in range(40)]
    for query in [queries[0], *queries, queries[0]]:
        assert "errors" not in live.post(query).json()
    assert checked == [*queries, queries[0]]
