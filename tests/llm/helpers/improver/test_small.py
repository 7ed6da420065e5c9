import json

from llm.helpers.improver import prompts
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
