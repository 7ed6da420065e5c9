import pytest

from tests import shop


def run_ids(api, agent):
    runs = api.node(agent, "Agent", "runs { nodes { id externalId } }")["runs"]["nodes"]
    return {run["externalId"]: run["id"] for run in runs}


def test_quotes_from_outside_are_checked_against_their_runs(api, model_server):
    agent = shop.open_shop(api, model_server).agent
    other = api.do("agentCreate", "agent { id }", name="other", spec={"model": "main"})["id"]
    api.do(
        "runsImport", agent=other, file={"name": "r.jsonl", "text": shop.jsonl(shop.CONVERSATIONS)}
    )
    runs = run_ids(api, agent)
    quotes = [
        {"run": runs["c1"], "text": "30  days since\nspring"},
        {"run": runs["c3"], "text": "Nobody rated"},
        {"run": runs["c2"], "text": shop.COMMENT},
        {"run": run_ids(api, other)["c1"], "text": shop.COMMENT},
        {"run": "run_invented", "text": shop.COMMENT},
    ]

    suggestion = shop.propose(api, agent, quotes=quotes, rationale=f"See {runs['c1']}.")

    assert api.node(suggestion, "Suggestion", "rationale droppedQuotes quotes { label text }") == {
        "rationale": "See Conversation 1.",
        "droppedQuotes": 3,
        "quotes": [
            {"label": "Conversation 1", "text": "30 days since spring"},
            {"label": "Conversation 2", "text": "Nobody rated"},
        ],
    }


@pytest.mark.parametrize(
    ("passage", "replacement"),
    [
        ("Not in there.", "x"),
        ("e", "x"),
        (shop.STALE, shop.STALE),
        (shop.STALE, "Use sk-proj-" + "a1B2" * 10),
    ],
)
def test_a_proposal_that_cannot_be_stored_is_refused(api, model_server, passage, replacement):
    agent = shop.open_shop(api, model_server).agent
    proposal = {"passage": passage, "replacement": replacement, "rationale": "r"}

    assert api.refusal("suggestionPropose", agent=agent, proposal=proposal)["code"] == "INVALID"
    assert api.node(agent, "Agent", "suggestions { totalCount }")["suggestions"]["totalCount"] == 0


def test_a_loosely_copied_passage_finds_its_place(api, model_server):
    agent = shop.open_shop(api, model_server, instructions="Say “hello” and\ncall `greet`.\n").agent

    api.do("suggestionAccept", id=shop.propose(api, agent, 'Say "hello" and call greet.', "Wave."))

    assert shop.instructions_of(api, agent) == "Wave.\n"
