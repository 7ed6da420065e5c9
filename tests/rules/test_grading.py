import json

import pytest

from rules.cases import CaseContent
from rules.conversation import Answer
from rules.grading import gradable, run_checks, with_checks
from rules.scores import TryStatus, needs_review, status_of

SLOW_TO_BACKTRACK = "^(a+)+$"
ALMOST = "a" * 5_000 + "!"
CRITERION = {"type": "criterion", "name": "polite", "description": "It is polite."}


def case(*checks, **fields):
    return CaseContent.parse({"input": "Hi", "checks": checks, **fields})


def grade(output="", answer=None, **check):
    [score] = run_checks(case(check), answer or Answer(output=output))
    return score


@pytest.mark.parametrize(
    ("value", "output", "passed"),
    [
        ("007", "007", True),
        ("007", "7", False),
        ("1.10", "1.1", False),
        ("107505301260286111", "107505301260286112", False),
        ("NO", " no\r\n", True),
        ("NO", "No.", False),
        ("café", "CAFE\u0301", True),
        ("cafe", "café", False),
        ("it's 30 km", "It’s ３０\u202fkm", True),
        ("102", "10²", False),
        ("", " ", True),
    ],
)
def test_equals_compares_text_as_a_reader_would(value, output, passed):
    assert grade(output, type="equals", value=value).passed is passed


@pytest.mark.parametrize(
    ("value", "output", "found"),
    [
        *[("30", text, True) for text in ("30", "$30.", "30-day", "30EUR", "$30.00", "300 or 30")],
        *[("30", text, False) for text in ("300", "130", "30.5", "0.30", "30,000", "30.000", "")],
        ("7", "agent 007", False),
        ("30 days", "130 days", False),
        ("30 days", "within **30**\ndays", True),
        ("refund", "Refunds are free", True),
        ("e-mail", "e\u2011mail", True),
        ("a.c", "abc", False),
        ("**", "**bold**", True),
        ("\n", "one line", False),
        ("\n", "two\nlines", True),
    ],
)
def test_contains_finds_text_but_no_piece_of_a_number(value, output, found):
    assert grade(output, type="contains", value=value).passed is found
    assert grade(output, type="not_contains", value=value).passed is not found


@pytest.mark.parametrize("kind", ["equals", "contains"])
def test_letter_case_counts_on_request(kind):
    assert grade("NO", type=kind, value="NO", case_sensitive=True).passed
    assert not grade("no", type=kind, value="NO", case_sensitive=True).passed


@pytest.mark.parametrize(
    ("pattern", "output", "passed"),
    [
        (r"^\d{3}$", "007\n", True),
        ("yes", "Yes", False),
        ("(?i)yes", "Oh, YES", True),
        (r"^caf\u00e9$", "cafe\u0301", True),
        (r"\\u00e9", r"\u00e9", True),
        pytest.param(SLOW_TO_BACKTRACK, ALMOST, False, id="backtracking"),
    ],
)
def test_regex_searches_the_trimmed_answer(pattern, output, passed):
    assert grade(output, type="regex", pattern=pattern).passed is passed


@pytest.mark.parametrize(
    ("output", "reason"),
    [
        ('{"id": "007"}', "fits"),
        ('```json\n{"id": "007"}\n```', "fits"),
        ('```{"id": "007"}```', "fits"),
        ('Here:\r\n```JSON\r\n{"id": "007"}\r\n```\r\nDone.', "fits"),
        ('{"id": "007", "x-note": "``` \\ud800"}', "fits"),
        ('{"id": 7}', "at $.id, 7 is not of type 'string'"),
        ('{"id": "7"}', "does not match"),
        ('{"id": "007", "x-note": 1}', "not of type 'string'"),
        ('{"id": "007", "more": 1}', "'more' is not allowed"),
        ("{}", "'id' is a required property"),
        ('{"id": NaN}', "not JSON"),
        ("", "not JSON"),
        pytest.param("[" * 100_000, "nested too deeply", id="deep"),
    ],
)
def test_json_schema_says_what_is_wrong(output, reason):
    schema = {
        "properties": {"id": {"$ref": "#/$defs/id"}},
        "patternProperties": {"^x-": {"type": "string", "pattern": "."}},
        "required": ["id"],
        "additionalProperties": False,
        "$defs": {"id": {"type": "string", "pattern": r"^\d{3}$"}},
    }
    score = grade(output, type="json_schema", schema=schema)
    assert reason in score.reason
    assert score.passed is (reason == "fits")


@pytest.mark.parametrize(
    ("schema", "value"),
    [
        ({"pattern": SLOW_TO_BACKTRACK}, [ALMOST]),
        ({"propertyNames": {"pattern": SLOW_TO_BACKTRACK}}, [{ALMOST: 1}]),
        (
            {"patternProperties": {SLOW_TO_BACKTRACK: {}}, "additionalProperties": {"const": 2}},
            [{ALMOST: 1}],
        ),
    ],
)
def test_patterns_in_a_schema_do_not_backtrack(schema, value):
    dialect = {"$schema": "http://json-schema.org/draft-07/schema#"}
    whole = {**dialect, "items": {**dialect, **schema}}
    score = grade(json.dumps(value), type="json_schema", schema=whole)
    assert not score.passed
    assert len(score.reason) < 400


@pytest.mark.parametrize(
    ("output", "passed"), [("a", False), (" e\u0301e\n", True), ("abc", False)]
)
def test_length_counts_characters_within_inclusive_limits(output, passed):
    assert grade(output, type="length", min=2, max=2).passed is passed


def test_cost_and_latency_may_reach_their_limit():
    assert grade(answer=Answer(cost=10**7), type="cost", max_usd="0.01").passed
    over = grade(answer=Answer(cost=10**7 + 1), type="cost", max_usd="0.01")
    assert (over.passed, over.reason) == (
        False,
        "The answer cost $0.010000001; the limit is $0.01.",
    )
    assert grade(answer=Answer(latency_ms=200), type="latency", max_ms=200).passed
    assert not grade(answer=Answer(latency_ms=201), type="latency", max_ms=200).passed


def test_a_failed_optional_check_asks_for_a_review_and_criteria_are_left_to_the_judge():
    checks = {"type": "equals", "value": "hi"}, {"type": "length", "max": 1, "optional": True}
    scores = run_checks(case(*checks, CRITERION), Answer(output="Hi"))
    assert [score.name for score in scores] == ["equals", "length"]
    assert status_of(scores) is TryStatus.PASSED
    assert needs_review(scores)


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({}, False),
        ({"reference_answer": " "}, False),
        ({"checks": [CRITERION | {"optional": True}]}, False),
        ({"checks": [{"type": "retrieval", "max_rank": 1}]}, False),
        ({"checks": [CRITERION]}, True),
        ({"reference_answer": "0"}, True),
        ({"counter_example": "No."}, True),
        ({"expected_documents": ["fees.md"]}, True),
        ({"expected_tool_calls": {"calls": []}}, True),
    ],
)
def test_a_case_is_gradable_if_something_can_fail_it(fields, expected):
    assert gradable(case(**fields)) is expected


def test_a_datasets_checks_are_added_once_and_the_cases_own_criterion_wins():
    short, greets = {"type": "length", "max": 9}, {"type": "contains", "value": "hi"}
    extra = case(short, CRITERION | {"description": "Another wording."}, greets).checks
    assert with_checks(case(CRITERION, short), extra) == case(CRITERION, short, greets)
