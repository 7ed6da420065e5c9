"""A webhook with a delivery, and a chat with the Architect that waits for an approval."""

import asyncio

from services.webhooks import collecting
from tests.scripted.server import Say

NEEDS = ["shop"]


def seed(side):
    if side.shared:
        _webhook(side)
    _chat(side)


def _webhook(side):
    api = side.api
    made = api.do(
        "webhookCreate", "webhook { id }", name="hook", url=side.server.url, types=["agent.budget"]
    )
    api.do("budgetSet", agent=side.agent, usd="99")
    asyncio.run(collecting.collect(api.store))
    api.do("webhookUpdate", id=made["id"], paused=True)
    api.work()


def _chat(side):
    new = {
        "reason": side.talk("Asked."),
        "name": "drafted",
        "description": "",
        "instructions": "",
        "model": "main",
    }
    earlier, side.server.script = (
        side.server.script,
        lambda _: Say(tool_calls=[("create_agent", new)]),
    )
    text = side.for_admins("Draft one.")
    chat = side.walker.do("architectSay", "chat { id }", text=text, model="main")["id"]
    side.api.work()
    messages = side.walker.node(chat, "ArchitectChat", "messages { card { id } }")["messages"]
    side.example("architectCardDecide", id=messages[-1]["card"]["id"], approve=True)
    side.server.script = earlier
