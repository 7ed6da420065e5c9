"""A waiting suggestion of every kind, on the agent `support`."""

from tests.console.seeds.bicycles import FIXES
from tests.shop import propose

ORDER = 40


def seed(world):
    api, agent = world.api, world.ids["support"]
    revision = api.node(agent, "Agent", "draft { revision }")["draft"]["revision"]
    spec = api.node(agent, "Agent", "draft { spec { model instructions description } }")
    tools = [{"name": "track_order", "description": "Tracks.", "writes": False}]
    spec = spec["draft"]["spec"] | {"tools": tools, "modelSettings": {"maxTokens": 200}}
    api.do("agentDraftUpdate", id=agent, revision=revision, spec=spec)

    found = api.node(agent, "Agent", 'runs(rated: DOWN, text: "helmet") { nodes { id } }')
    quotes = [{"run": found["runs"]["nodes"][0]["id"], "text": "returned within 14 days"}]
    stale = "Unused items can be returned within 14 days."
    why = "Customers say that the returns page now promises 30 days."
    propose(api, agent, stale, FIXES[0].new, rationale=why, quotes=quotes)

    described = "Look up where an order is, by its number."
    for proposal in (
        {"setting": "tool.description", "target": "track_order", "value": described},
        {"setting": "model", "value": "small"},
    ):
        proposal["rationale"] = "Most questions are short, and are about an order."
        api.do("suggestionProposeSetting", agent=agent, proposal=proposal)

    skill = {"name": "frame-sizing", "description": "Choose a frame size from a rider's height."}
    skill["body"] = "# Frame sizing\n\n1. Ask for the rider's height.\n2. Suggest S, M or L."
    skill["rationale"] = "Several customers asked which size to order."
    api.do("suggestionProposeSkill", agent=agent, proposal=skill)
