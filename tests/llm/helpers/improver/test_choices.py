"""What a small model's lessons become where answers lack a label, a tool or the same words."""

import pytest

from llm.helpers.improver import Trial, prompts
from rules.changes.catalogue import Catalogue, KnownTool
from rules.conversation import ToolCall
from rules.evidence import Signal, Wanted
from rules.spec import Spec
from tests.llm.helpers.improver.running import SMALL, applied, bad, brief, messages_of, run
from tests.scripted.improver import Fix

LABELS = "Give the label.\n- network: slow pages, printers\n- hardware: broken screens\n"
PRINTERS = [Fix("printer", None, "")]


def failed(number, question, answer, kind, text, **more):
    wanted = Wanted(kind=kind, text=text)
    fields = {"question": question, "answer": answer, "wanted": wanted, **more}
    return bad(number, f"It should be {text}.", Signal.FAILED_CASE, **fields)


def jams(label):
    return [
        bad(1, f"That is {label}, not network.", question="My printer jams", answer="network"),
        failed(2, "The printer is stuck", "network", "answer", label),
    ]


def scripted_trials(*trials):
    tried, left = [], list(trials)

    async def try_out(proposals):
        tried.append([each.replacement for each in proposals])
        return left.pop(0)

    return try_out, tried


@pytest.mark.parametrize(
    ("label", "ending"), [("hardware", ", printer\n"), ("office", "\n- office: printer\n")]
)
def test_a_topic_moves_from_the_wrong_label_to_the_right_one(label, ending):
    result, requests = run(brief(jams(label), SMALL, LABELS), PRINTERS)
    assert applied(LABELS, result) == LABELS.replace(", printers", "").rstrip() + ending
    assert (len(requests), result.summary[:18]) == (1, "Read 2 bad answers")


def test_a_comment_alone_can_name_a_label_of_the_instructions():
    _, requests = run(brief(jams("hardware")[:1], SMALL, LABELS), PRINTERS)
    assert messages_of(prompts.TOPIC, requests) == ['"My printer jams"']


def test_a_topic_moves_from_the_wrong_tool_to_the_right_one():
    tools = (
        KnownTool(key="it.ping", name="ping", description="Tests servers and printers."),
        KnownTool(key="it.repair", name="fix", description="Books a repair."),
    )
    evidence = [
        failed(1, "My printer jams", "", "tool", "repair", tool_calls=[ToolCall(name="ping")])
    ]
    agent = Spec(model="main"), Catalogue(tools=tools)
    result, _ = run(brief(evidence, SMALL, "Help.", agent=agent), PRINTERS)
    assert {each.target: each.value for each in result.proposals} == {
        "it.ping": "Tests servers.",
        "it.repair": "Books a repair. Use it for messages about printer.",
    }


def test_a_line_that_is_ignored_becomes_a_rule_and_then_gets_test_questions_as_examples():
    evidence = jams("office")
    ignored = Trial(frozenset(), evidence[1:], (), 0)
    try_out, tried = scripted_trials(
        ignored, ignored, Trial(frozenset({evidence[1].label}), (), (), 0)
    )
    result, _ = run(brief(evidence, SMALL, LABELS, trials=3), PRINTERS, try_out=try_out)
    assert [each[-1] for each in tried] == [
        "- office: printer",
        "- For messages about printer, answer only: office",
        '- For messages about printer (such as "The printer is stuck"), answer only: office',
    ]
    assert result.proposals[-1].replacement == tried[-1][-1]


@pytest.mark.parametrize("cured", [True, False])
def test_the_lesson_of_one_test_waits_until_the_others_leave_it_failing(cured):
    lone = failed(2, "When is the sauna open?", "Never.", "words", "Sundays")
    fixed = Trial(frozenset({lone.label}), (), (), 0)
    try_out, _ = scripted_trials(fixed if cured else Trial(frozenset(), [lone], (), 0), fixed)
    fixes = [Fix("30 days", None, "Say more."), Fix("sauna", None, "The sauna opens on Sundays.")]
    result, _ = run(brief([bad(1), lone], SMALL, "Help.", trials=2), fixes, try_out=try_out)
    assert ("Sundays" in applied("Help.", result)) is not cured


def test_the_line_with_the_figure_that_the_answers_give_is_corrected():
    text = "Be kind.\nGuests must be 18 or older.\nTowels cost $3.\n"
    evidence = [
        failed(1, "Age limit?", "Guests must be 18, so no.", "words", "16"),
        failed(2, "May my son come?", "Guests under 18 may not.", "words", "16"),
    ]
    replies = [
        (prompts.READ, '{"findings": [{"lesson": "The age limit is 16.", "quotes": [1]}]}'),
        (prompts.REWRITE, '{"line": "Guests must be 16 or older."}'),
    ]
    result, _ = run(brief(evidence, SMALL, text), instead=replies)
    assert applied(text, result) == text.replace("18", "16")
