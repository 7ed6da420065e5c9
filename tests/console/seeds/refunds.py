"""An agent whose tool call waits for approval."""

from tests.chatting import Bot, calling
from tests.scripted.server import system_of

ORDER = 40
INSTRUCTIONS = "You refund orders of Fernway Cycles when a customer asks."


def add_refunds(world):
    refund = calling(("refund_order", {"order": "FW-20418", "amount": 89.5, "reason": "Too small"}))
    world.scripts.append(lambda body: refund(body) if INSTRUCTIONS in system_of(body) else None)
    spec = {
        "model": "small",
        "description": "Refunds orders, with a person's approval.",
        "instructions": INSTRUCTIONS,
        "tools": [{"name": "refund_order", "description": "Refund an order."}],
        "approvals": ["refund_order"],
    }
    agent = world.api.do("agentCreate", "agent { id }", name="refunds", spec=spec)["id"]
    world.api.do("agentPublish", id=agent)
    world.ids["refunds"] = agent
    return Bot(world.api, agent)


def seed(world):
    add_refunds(world).ask("The helmet in order FW-20418 is too small. Please refund it.")
