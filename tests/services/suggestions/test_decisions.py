from concurrent.futures import ThreadPoolExecutor

import pytest

from rules.spec import MAX_INSTRUCTIONS
from tests import shop

FIXED = shop.INSTRUCTIONS.replace(shop.STALE, shop.CURRENT)


@pytest.fixture
def agent(api, model_server):
    return shop.open_shop(api, model_server).agent


@pytest.mark.parametrize(
    ("mutation", "arguments", "state", "draft"),
    [
        ("suggestionAccept", {}, "ACCEPTED", FIXED),
        (
            "suggestionEdit",
            {"text": "No returns."},
            "EDITED",
            FIXED.replace(shop.CURRENT, "No returns."),
        ),
        ("suggestionDismiss", {}, "DISMISSED", shop.INSTRUCTIONS),
    ],
)
def test_each_decision_touches_only_the_draft_and_can_be_undone(
    api, model_server, agent, mutation, arguments, state, draft
):
    suggestion = shop.propose(api, agent)

    assert api.do(mutation, "suggestion { state }", id=suggestion, **arguments) == {"state": state}
    assert shop.instructions_of(api, agent) == draft
    published = api.node(agent, "Agent", "latestVersion { number spec { instructions } }")
    assert published["latestVersion"] == {"number": 1, "spec": {"instructions": shop.INSTRUCTIONS}}
    assert api.do("suggestionUndo", "suggestion { state }", id=suggestion) == {"state": "WAITING"}
    assert shop.instructions_of(api, agent) == shop.INSTRUCTIONS
    assert model_server.requests == []


def test_a_line_that_occurs_twice_changes_where_it_was_meant(api, agent):
    shop.write_instructions(api, agent, "# 🚲 Sales\r\nBe brief.\r\n# Cafe\u0301\r\nBe brief.\r\n")
    second = shop.propose(api, agent, "Be brief.", "Be thorough.", occurrence=2)
    heading = shop.propose(api, agent, "# 🚲 Sales", "# Selling bicycles")
    api.do("suggestionAccept", id=heading)
    shop.write_instructions(api, agent, "Be brief.\r\n" + shop.instructions_of(api, agent))

    api.do("suggestionAccept", id=second)

    assert shop.instructions_of(api, agent) == (
        "Be brief.\r\n# Selling bicycles\r\nBe brief.\r\n# Cafe\u0301\r\nBe thorough.\r\n"
    )


def test_additions_stand_in_the_same_order_however_they_are_accepted(api, agent):
    first, second = (shop.propose(api, agent, "", text) for text in ("One.", "Two."))

    api.do("suggestionAccept", id=second)
    api.do("suggestionAccept", id=first)

    assert shop.instructions_of(api, agent) == shop.INSTRUCTIONS + "One.\nTwo.\n"


def test_a_suggestion_whose_passage_is_gone_can_only_be_dismissed(api, agent):
    suggestion = shop.propose(api, agent)
    shop.write_instructions(api, agent, "Something else entirely.\n")

    assert api.node(suggestion, "Suggestion", "fitsDraft canAccept acceptBlocked { code }") == {
        "fitsDraft": False,
        "canAccept": False,
        "acceptBlocked": {"code": "NO_LONGER_FITS"},
    }
    assert api.refusal("suggestionAccept", id=suggestion)["code"] == "NO_LONGER_FITS"
    assert api.refusal("suggestionEdit", id=suggestion, text="x")["code"] == "NO_LONGER_FITS"
    api.do("suggestionDismiss", id=suggestion)


def test_undo_refuses_to_lose_a_later_edit(api, agent):
    suggestion = shop.propose(api, agent)
    api.do("suggestionAccept", id=suggestion)
    shop.write_instructions(api, agent, FIXED.replace("30", "60"))

    assert api.refusal("suggestionUndo", id=suggestion)["code"] == "NO_LONGER_FITS"


def test_of_simultaneous_decisions_exactly_one_wins(api, agent):
    suggestion = shop.propose(api, agent)
    mutations = ["suggestionAccept", "suggestionDismiss"] * 3

    with ThreadPoolExecutor(6) as pool:
        errors = list(
            pool.map(lambda name: api.attempt(name, id=suggestion)["userErrors"], mutations)
        )

    assert sorted(e[0]["code"] if e else "won" for e in errors) == ["CONFLICT"] * 5 + ["won"]
    accepted = mutations[errors.index([])] == "suggestionAccept"
    assert shop.instructions_of(api, agent) == (FIXED if accepted else shop.INSTRUCTIONS)


def test_publishing_closes_what_waits_and_makes_decisions_final(api, agent):
    accepted, waiting = shop.propose(api, agent), shop.propose(api, agent, "Canada", "Mexico")
    api.do("suggestionAccept", id=accepted)
    counts = """waiting: suggestions(shelf: WAITING) { totalCount }
        decided: suggestions(shelf: DECIDED) { totalCount }
        all: suggestions(shelf: ALL) { nodes { state } }"""
    before = api.node(agent, "Agent", counts)

    api.do("agentPublish", id=agent)

    after = api.node(agent, "Agent", counts)
    assert before["waiting"] == before["decided"] == {"totalCount": 1}
    assert after["waiting"] == after["decided"] == {"totalCount": 0}
    assert after["all"]["nodes"] == [{"state": "ACCEPTED"}, {"state": "CLOSED"}]
    assert api.refusal("suggestionUndo", id=accepted)["code"] == "CONFLICT"
    assert api.refusal("suggestionAccept", id=waiting)["code"] == "CONFLICT"


def test_the_diff_marks_words_and_folds_the_rest(api, agent):
    shop.write_instructions(api, agent, "".join(f"Rule {n}.\n" for n in range(20)) + shop.STALE)

    found = api.node(
        shop.propose(api, agent), "Suggestion", "diff { kind folded segments { text changed } }"
    )

    fold, *_, removed, added = found["diff"]
    assert (fold["kind"], fold["folded"]) == ("FOLDED", 17)
    marked = [[s["text"] for s in line["segments"] if s["changed"]] for line in (removed, added)]
    assert marked == [["14"], ["30"]]


@pytest.mark.parametrize(
    ("passage", "by_hand", "undone"),
    [
        ("Gone.\n", "Top.\nEnd.\n", "Top.\nGone.\nEnd.\n"),
        ("Gone.\n", "Top.\nOne\nTwo\nEnd.\n", "Top.\nOne\nGone.\nTwo\nEnd.\n"),
        ("Gone.", "Top.\nAbove.\nBelow.\nEnd.\n", "Top.\nAbove.\nGone.\nBelow.\nEnd.\n"),
        ("Gone.", "Top.\nEnd.\n", "Top.\nGone.\nEnd.\n"),
    ],
)
def test_a_deleted_line_returns_after_edits_on_both_sides(api, agent, passage, by_hand, undone):
    shop.write_instructions(api, agent, "Top.\nAbove.\nGone.\nBelow.\nEnd.\n")
    suggestion = shop.propose(api, agent, passage, "")
    api.do("suggestionAccept", id=suggestion)
    shop.write_instructions(api, agent, by_hand)

    api.do("suggestionUndo", id=suggestion)

    assert shop.instructions_of(api, agent) == undone


def test_no_decision_takes_the_last_use_of_a_variable(api, agent):
    shop.write_instructions(api, agent, "Greet {{name}}.\nThank {{name}}.\n")
    first, second = (
        shop.propose(api, agent, f"{verb} {{{{name}}}}", verb) for verb in ("Greet", "Thank")
    )

    together = api.refusal("suggestionsCheck", agent=agent, confirmedUsd="5")
    api.do("suggestionAccept", id=first)

    blocked = api.node(second, "Suggestion", "acceptBlocked { message } editBlocked { message }")
    edited = api.refusal("suggestionEdit", id=second, text="Thank them")
    assert all(
        "{{name}}" in each["message"] for each in (together, blocked["acceptBlocked"], edited)
    )
    assert blocked["editBlocked"] is None
    api.do("suggestionEdit", id=second, text="Praise {{name}}")


def test_no_suggestion_makes_the_instructions_pass_their_limit(api, agent):
    shop.write_instructions(api, agent, "x" * (MAX_INSTRUCTIONS - 12) + "\n")
    first, second = (shop.propose(api, agent, "", text) for text in ("Be brief.", "Be kind."))
    long = {"passage": "", "replacement": "Be brief and kind.", "rationale": "r"}

    refused = api.refusal("suggestionPropose", agent=agent, proposal=long)
    api.do("suggestionAccept", id=first)

    blocked = api.node(second, "Suggestion", "acceptBlocked { message }")["acceptBlocked"]
    assert all("longer than 1,000,000" in each["message"] for each in (refused, blocked))
