"""A chat in which the Architect offers to create an agent."""

from tests.scripted.server import Say

AGENT = {
    "reason": "You asked for an agent that books workshop visits.",
    "name": "workshop",
    "description": "Books visits to the workshop.",
    "instructions": "You book visits to the workshop of Fernway Cycles.\nAsk for a day first.",
    "model": "main",
}


def reply(body):
    if "You are the Architect" not in str(body):
        return None
    if body["messages"][-1]["role"] == "tool":
        return "The draft of **workshop** is ready to test."
    return Say("Here is a first draft.", [("create_agent", AGENT)])


def seed(world):
    world.scripts.append(reply)
    text = "I need an agent that books workshop visits."
    world.ids["chat"] = world.api.do("architectSay", "chat { id }", text=text, model="main")["id"]
    world.api.work()
