import json

import pytest

from tests import shop

STEP = "Ask for the order number."
RUNS = [
    {"id": n, "input": f"Refund {n}", "output": STEP, "rating": "up", "comment": "Good steps."}
    for n in range(3)
]


@pytest.fixture
def agent(api, model_server):
    return shop.open_shop(api, model_server, runs=RUNS).agent


def propose(api, agent, texts=(STEP,) * 3):
    runs = api.node(agent, "Agent", "runs { nodes { id } }")["runs"]["nodes"]
    quotes = [{"run": run["id"], "text": text} for run, text in zip(runs, texts, strict=True)]
    proposal = {
        "name": "refunds",
        "description": "How to refund.",
        "body": STEP,
        "rationale": "r",
        "quotes": quotes,
    }
    return api.do("suggestionProposeSkill", "suggestion { id }", agent=agent, proposal=proposal)[
        "id"
    ]


def skills(api):
    return api.query("{ skills { nodes { name body visibility } } }")["skills"]["nodes"]


def bound(api, agent):
    return api.node(agent, "Agent", "draft { spec { skills } }")["draft"]["spec"]["skills"]


def test_accepting_creates_a_private_skill_that_undo_keeps_and_accepting_reuses(api, agent):
    suggestion = propose(api, agent)

    api.do("suggestionAccept", id=suggestion)
    accepted = bound(api, agent)
    api.do("suggestionUndo", id=suggestion)
    undone = bound(api, agent)
    api.do("suggestionAccept", id=suggestion)

    assert (accepted, undone, bound(api, agent)) == (["refunds"], [], ["refunds"])
    assert skills(api) == [{"name": "refunds", "body": STEP, "visibility": "PRIVATE"}]


def test_a_check_offers_the_skill_to_the_candidate_and_stores_none(api, model_server, agent):
    propose(api, agent)

    api.do("suggestionsCheck", agent=agent, confirmedUsd="100")
    api.work()

    offered = ["How to refund." in json.dumps(body) for body in model_server.requests]
    assert (offered.count(True), offered.count(False), skills(api)) == (8, 8, [])


def test_with_fewer_than_three_answers_it_is_an_idea_that_a_person_words(api, agent):
    idea = propose(api, agent, (STEP, STEP, "Good steps."))
    own = {"id": idea, "name": "returns", "description": "Mine.", "body": "My steps."}

    assert api.node(idea, "Suggestion", "change { ... on NewSkill { answers isIdea } }")[
        "change"
    ] == {"answers": 2, "isIdea": True}
    assert api.refusal("suggestionAccept", id=idea)["code"] == "CONFLICT"
    api.do("suggestionDismiss", id=idea)
    api.do("suggestionUndo", id=idea)
    api.do("suggestionCreateSkill", **own)
    api.do("suggestionCreateSkill", **own)

    assert skills(api) == [{"name": "returns", "body": "My steps.", "visibility": "PRIVATE"}]
    assert bound(api, agent) == ["returns"]


def test_without_the_right_to_create_it_says_why_it_cannot_be_accepted(api, agent):
    operator = api.as_role("operator")
    api.do("resourceGrantSet", id=agent, member=operator.caller.member_id, level="EDIT")

    blocked = operator.node(propose(api, agent), "Suggestion", "acceptBlocked { message }")

    assert "right to create" in blocked["acceptBlocked"]["message"]


@pytest.mark.parametrize(
    ("mutation", "arguments", "state"),
    [("suggestionAccept", {}, "TESTED"), ("suggestionEdit", {"text": "Other steps."}, "UNTESTED")],
)
def test_a_check_counts_only_for_the_body_that_it_measured(api, agent, mutation, arguments, state):
    suggestion = propose(api, agent)
    api.do("suggestionsCheck", agent=agent, confirmedUsd="100")
    api.work()

    api.do(mutation, id=suggestion, **arguments)

    assert api.node(agent, "Agent", "draftTest { state }")["draftTest"] == {"state": state}


@pytest.mark.parametrize(
    ("changed", "name"), [({"name": "refund"}, "refund"), ({"description": "Mine."}, "refunds-2")]
)
def test_a_skill_that_is_worded_anew_after_an_undo_is_a_new_one(api, agent, changed, name):
    suggestion = propose(api, agent)
    api.do("suggestionAccept", id=suggestion)
    api.do("suggestionUndo", id=suggestion)
    own = {"name": "refunds", "description": "How to refund.", "body": STEP} | changed

    api.do("suggestionCreateSkill", id=suggestion, **own)

    assert bound(api, agent) == [name]
