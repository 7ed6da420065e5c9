import json

import pytest

from llm.helpers.improver import prompts
from rules.evidence import Signal
from tests.llm.helpers.improver.running import (
    INSTRUCTIONS,
    SMALL,
    applied,
    bad,
    brief,
    messages_of,
    run,
)
from tests.scripted.improver import Fix


def test_a_small_model_is_told_the_new_figure():
    _, requests = run(brief([bad(1, "30 days, not 14.", answer="14 days.")], SMALL))
    assert messages_of(prompts.READ, requests)[0].endswith('must state: "30"')


def test_the_line_that_the_answer_repeats_needs_no_search():
    result, requests = run(brief([bad(1, answer="Returns take 14 days, sorry.")], SMALL))
    assert messages_of(prompts.LOCATE, requests) == []
    assert applied(INSTRUCTIONS, result) == INSTRUCTIONS.replace("14", "30")


def test_a_small_model_cannot_wipe_out_a_line_that_was_not_at_fault():
    fix = Fix("30 days", "Postage", "Postage labels last a month.")
    wiped = json.dumps({"line": "Labels last a month."})
    result, _ = run(brief([bad(1)], SMALL), [fix], [(prompts.REWRITE, wiped)])
    assert applied(INSTRUCTIONS, result) == f"{INSTRUCTIONS}- {fix.new}\n"


def test_a_rewrite_that_misses_the_point_gives_way_to_the_lesson():
    reworded = json.dumps({"line": "Returns take about 14 days."})
    result, _ = run(brief([bad(1)], SMALL), instead=[(prompts.REWRITE, reworded)])
    assert applied(INSTRUCTIONS, result) == f"{INSTRUCTIONS}- Returns take 30 days.\n"


@pytest.mark.parametrize(("question", "changes"), [("Student offers?", 1), ("Opening hours?", 2)])
def test_the_same_figure_on_the_same_topic_is_one_finding(question, changes):
    evidence = [
        bad(1, "12 off!", question="Any student discount?"),
        bad(2, "It's 12.", question=question),
    ]
    fixes = [Fix("12 off", None, "Students save 12%."), Fix("It's 12", None, "Say twelve.")]
    assert len(run(brief(evidence, SMALL), fixes)[0].proposals) == changes


@pytest.mark.parametrize(("failures", "changes"), [(2, 0), (3, 1)])
def test_a_repeated_check_becomes_a_rule_only_if_many_answers_fail_it(failures, changes):
    check = "The answer should contain DONE."
    evidence = [bad(n, check, Signal.FAILED_CASE) for n in range(failures)]
    result, _ = run(brief(evidence, SMALL), [Fix("DONE", None, check)])
    assert (len(result.proposals), len(result.refused)) == (changes, 1 - changes)
