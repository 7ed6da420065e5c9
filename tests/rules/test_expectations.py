import pytest

from rules.cases import CaseContent
from rules.conversation import Answer, Passage
from rules.grading import run_checks
from rules.scores import TryStatus, needs_review, status_of


def tool_score(expected, made, order="any_order"):
    case = {"input": "Hi", "expected_tool_calls": {"calls": expected, "order": order}}
    [score] = run_checks(CaseContent.parse(case), Answer.parse({"tool_calls": made}))
    return score


def calls(names, **arguments):
    return [{"name": name, "arguments": arguments} for name in names]


def search_scores(found, *checks):
    case = {"input": "Hi", "expected_documents": ["fees.md", "cards.md"], "checks": checks}
    answer = Answer(passages=[Passage(document=name) for name in found])
    return run_checks(CaseContent.parse(case), answer)


@pytest.mark.parametrize(
    ("expected", "made", "passing"),
    [
        ("ab", "ab", ["any_order", "in_order", "exact"]),
        ("ab", "axb", ["any_order", "in_order"]),
        ("ab", "ba", ["any_order"]),
        ("ab", "a", []),
        ("aa", "ab", []),
        ("", "", ["any_order", "in_order", "exact"]),
        ("", "a", []),
    ],
)
def test_each_order_accepts_what_it_says(expected, made, passing):
    orders = ["any_order", "in_order", "exact"]
    assert [o for o in orders if tool_score(calls(expected), calls(made), o).passed] == passing


def test_a_loose_expectation_leaves_the_call_that_a_strict_one_needs():
    made = calls("a", id=1) + calls("a", id=2)
    assert tool_score(calls("a") + calls("a", id=1), made).passed


@pytest.mark.parametrize(
    ("expected", "given", "passed"),
    [(1, 1.0, True), ("007", 7, False), ([{"on": True}], [{"on": 1}], False), ([1], [1, 2], False)],
)
def test_arguments_are_compared_as_json(expected, given, passed):
    assert tool_score(calls("a", x=expected), calls("a", x=given, more=1)).passed is passed


def test_the_reason_shows_the_call_that_came_instead():
    score = tool_score(calls(["refund"], id="007"), calls(["search", "refund"], id="7"))
    assert score.reason == 'Expected a call to refund("id": "007"); got refund("id": "7").'


def test_one_hit_passes_and_recall_and_rank_are_reported():
    scores = search_scores(["old-fees.md", "docs/Fees.md", "docs/Fees.md"])
    assert {score.name: score.value for score in scores} == {"hit": 1, "recall": 0.5, "rank": 2}
    assert status_of(scores) is TryStatus.PASSED
    assert not needs_review(scores)


def test_no_hit_fails_and_says_what_was_found():
    scores = search_scores(["loans.md"])
    assert status_of(scores) is TryStatus.FAILED
    assert [score.value for score in scores] == [0, 0, None]
    assert scores[0].reason == "Expected fees.md, cards.md; found loans.md."


@pytest.mark.parametrize(
    ("limit", "status"),
    [
        ({"min_recall": 0.5, "max_rank": 2}, TryStatus.PASSED),
        ({"min_recall": 0.6}, TryStatus.FAILED),
        ({"max_rank": 1}, TryStatus.FAILED),
        ({"max_rank": 1, "optional": True}, TryStatus.PASSED),
    ],
)
def test_a_retrieval_check_sets_limits(limit, status):
    assert status_of(search_scores(["a.md", "fees.md"], {"type": "retrieval", **limit})) is status
