"""Runs the improver on scripted replies and records its requests."""

import asyncio

from llm.helpers.improver import Brief, improve
from llm.messages import Reply
from rules.anchoring import apply_all
from rules.evidence import Evidence, Signal
from rules.proposals import vet
from tests.scripted.improver import Fix, improver_replies

SMALL, LARGE = 8192, 128_000
INSTRUCTIONS = "You work for {{shop}}.\n- Returns take 14 days.\n- Postage is $4.\n"
RETURNS = Fix("30 days", "14 days", "Returns take 30 days.")
GIFTS = Fix("gift", None, "We sell gift vouchers.")


def bad(number, feedback="It is 30 days now.", signal=Signal.RATED_DOWN, **fields):
    fields = {"question": "How long for returns?", "answer": "Two weeks."} | fields
    label = f"Conversation {number}"
    return Evidence(label=label, signal=signal, feedback=[feedback], **fields)


def good(number, question):
    label = f"Conversation {number}"
    return Evidence(label=label, signal=Signal.RATED_UP, question=question, answer="Gladly.")


def brief(evidence, context=LARGE, instructions=INSTRUCTIONS, **more):
    return Brief(instructions, evidence, context, **more)


def run(brief, fixes=(RETURNS,), instead=None, progress=lambda *_: None, try_out=None):
    """The improvement and the requests. `instead` pairs steps with a reply or its text."""
    requests, scripted = [], improver_replies(list(fixes))

    async def ask(request):
        requests.append(request)
        messages = [{"content": request.system}, {"content": request.turns[-1].content}]
        replies = [reply for step, reply in instead or [] if request.system.startswith(step.task)]
        reply = replies[0] if replies else scripted({"messages": messages})
        return reply if isinstance(reply, Reply) else Reply(reply, None, 0)

    return asyncio.run(improve(brief, ask, progress, try_out)), requests


def messages_of(step, requests):
    return [r.turns[-1].content for r in requests if r.system.startswith(step.task)]


def applied(instructions, improvement):
    vetted = [vet(instructions, p, [], n) for n, p in enumerate(improvement.proposals)]
    return apply_all(instructions, [(one.anchor, one.replacement) for one in vetted])
