import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from llm import tokens
from llm.helpers.improver import prompts, workload
from llm.helpers.improver.text import pieces
from rules.conversation import Message
from rules.quotes import verify
from tests.llm.helpers.improver.running import (
    LARGE,
    RETURNS,
    SMALL,
    applied,
    bad,
    brief,
    good,
    messages_of,
    run,
)
from tests.scripted.improver import Fix

WORDS = st.sampled_from(["word ", "End. ", "\n", "漢字。", "😀", '"', "\x01", "<|", "7 ", "x" * 90])
TEXTS = st.builds(lambda words, times: "".join(words) * times, st.lists(WORDS), st.integers(1, 20))


@given(TEXTS)
def test_pieces_are_short_and_leave_out_only_white_space(text):
    cut = [text[start:end] for start, end in pieces(text, 0, len(text))]
    assert "".join("".join(cut).split()) == "".join(text.split())
    assert all(piece == piece.strip() and 0 < len(piece) <= 600 for piece in cut)


@settings(max_examples=40)
@given(TEXTS, TEXTS, TEXTS, st.integers(1, 45), st.sampled_from([2048, SMALL, 32_000, LARGE]))
def test_no_run_passes_its_workload(instructions, answer, lesson, count, context):
    evidence = [bad(n, f"Fault {n}.", answer=answer) for n in range(count)] + [good(99, answer)]
    job = brief(evidence, context, instructions, statistics=answer, guidance=lesson)
    fixes = [Fix(f"Fault {n}.", None, f"{n} word {lesson}".strip()) for n in range(count)]
    _, requests = run(job, fixes, [(prompts.LOCATE, '{"lines": [1, 2, 3]}')])
    bounds = workload(job).at_most
    assert len(requests) <= sum(calls.count for calls in bounds)
    sent = sum(tokens.of_request(request, tokens.at_most) for request in requests)
    assert sent <= sum(calls.count * calls.input_tokens for calls in bounds)
    allowed = sum(request.settings.max_tokens for request in requests)
    assert allowed <= sum(calls.count * calls.output_tokens for calls in bounds)


def test_fifty_ordinary_runs_leave_room_for_a_test_in_five_dollars_on_a_dear_model():
    evidence = [bad(n, answer="A sentence of an answer. " * 20) for n in range(50)]
    bounds = workload(brief(evidence, instructions="A rule of the shop.\n" * 200)).at_most
    assert sum(c.count * (3 * c.input_tokens + 15 * c.output_tokens) for c in bounds) < 3_000_000


@pytest.mark.parametrize("context", [SMALL, 32_000, LARGE])
def test_long_runs_are_read_in_groups_and_shortened_visibly(context):
    long = "This goes on and on. " * 2500
    history = [Message(role="user", content=long)]
    evidence = [bad(n, answer=f"{long}So not 30 days.", history=history) for n in range(20)]
    result, requests = run(brief(evidence, context))
    assert result.shortened == 20
    assert all("(part left out)" in text for text in messages_of(prompts.READ, requests))
    assert all(
        tokens.of_request(r, tokens.at_most) + r.settings.max_tokens < context for r in requests
    )
    citations = result.proposals[0].citations
    sources = {one.label: [one.answer, *one.feedback] for one in evidence}
    assert len(verify(citations, sources).kept) == len({c.label for c in citations}) == 12


@pytest.mark.parametrize("context", [SMALL, LARGE])
def test_the_line_is_found_in_instructions_longer_than_the_context(context):
    filler = "".join(f"Product {n} is kept on the top shelf of the store.\n" for n in range(4000))
    text = f"{filler}Returns take 14 days.\n{filler}"
    result, requests = run(brief([bad(1)], context, text))
    assert applied(text, result) == text.replace("14 days", "30 days")
    assert all(tokens.of_request(request, tokens.at_most) < context for request in requests)


def test_the_same_brief_gives_the_same_requests_with_strict_schemas():
    job = brief([bad(n, f"30 days, topic {n}") for n in range(12)])
    fixes = [RETURNS, Fix("topic 11", None, "Be kind.")]
    requests = run(job, fixes)[1]
    assert requests == run(job, fixes)[1]
    assert len({request.system for request in requests}) == 4

    def closed(node):
        if node.get("type") == "object":
            assert (node["additionalProperties"], node["required"]) == (
                False,
                [*node["properties"]],
            )
        return node

    json.loads(json.dumps([request.output_schema for request in requests]), object_hook=closed)
