import asyncio
import json

import pytest

from llm import tokens
from llm.helpers import classifier, drafter
from llm.messages import Reply
from rules.evidence import Evidence, Signal
from rules.gaps import Cause

INSTRUCTIONS = "You help a lamp shop.\nReturns are accepted for 14 days.\nIf unsure, say so."


def replying(asked=None, **document):
    async def ask(request):
        if asked is not None:
            asked.append(request)
        return Reply(json.dumps(document), None, 0)

    return ask


def run(question="How long do I have?", answer="", feedback=()):
    return Evidence(
        label="", signal=Signal.RATED_DOWN, question=question, answer=answer, feedback=feedback
    )


@pytest.mark.parametrize(
    ("kind", "line", "subject", "answer", "cause"),
    [
        ("wrong", 0, "returns", "Returns are accepted for 14 days.", Cause.AGENT_FAULT),
        ("wrong", 0, "warranty", "It lasts a year.", Cause.MISSING_KNOWLEDGE),
        ("did not know", 2, "returns", "No idea.", Cause.AGENT_FAULT),
        ("did not know", 3, "warranty", "I am unsure.", Cause.MISSING_KNOWLEDGE),
        ("other", 0, "warranty", "Hm.", Cause.UNCLASSIFIED),
    ],
)
def test_a_fact_is_missing_unless_the_instructions_speak_of_it(kind, line, subject, answer, cause):
    ask = replying(subject=subject, problem="Bad.", kind=kind, line=line)
    brief = classifier.Brief(INSTRUCTIONS, 8192)

    assert asyncio.run(classifier.classify(ask, brief, run(answer=answer), [])).cause is cause


def test_the_classifiers_estimate_bounds_its_requests_however_long_the_texts():
    long, asked = 'ü"\n' * 20_000, []
    ask = replying(asked, subject="zzzz", problem="Bad.", kind="did not know", line=0, passage=0)
    brief, evidence = classifier.Brief(long, 8192), run(long, long, [long])

    asyncio.run(classifier.classify(ask, brief, evidence, [long] * 9))

    for request, bound in zip(asked, classifier.workload(brief, [evidence]).at_most, strict=True):
        assert tokens.of_request(request, tokens.at_most) <= bound.input_tokens


@pytest.mark.parametrize(
    ("source", "text", "kept"),
    [
        (
            1,
            "Wrapping costs 4 euros and takes 45 minutes.",
            "Wrapping costs 4 euros and takes [FILL IN: number] minutes.",
        ),
        (1, "Every purchase ships overnight.", "[FILL IN: Wrapping]"),
        (0, "Wrapping costs 4 euros.", "[FILL IN: Wrapping]"),
    ],
)
def test_the_drafter_marks_what_its_source_does_not_state(source, text, kept):
    ask = replying(heading="Wrapping", source=source, text=text)

    section = asyncio.run(drafter.write_section(ask, 8192, run(), ["Wrapping costs 4 euros."]))

    assert section.text == kept
