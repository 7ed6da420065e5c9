"""An improvement session at each of its halts, each on an agent of its own."""

from tests import gift_shop, wizard
from tests.console.seeds.bicycles import add_shop
from tests.scripted.gaps import gap_replies
from tests.scripted.server import question_of, system_of
from tests.shop import jsonl

ORDER = 30


def add_gifts(world):
    """A shop whose handbook says nothing about gift wrapping."""
    api, agent = world.api, add_shop(world, "gift-desk")
    world.scripts += [_wrapping_reply, gap_replies({"wrap": "gift wrapping"})]
    settings = {"keywordsOnly": True}
    base = api.do("knowledgeBaseCreate", "knowledgeBase { id }", name="gifts", settings=settings)
    revision = api.node(agent, "Agent", "draft { revision }")["draft"]["revision"]
    api.do("agentDraftUpdate", id=agent, revision=revision, spec={"knowledge": ["gifts"]})
    api.do("agentPublish", id=agent)
    api.do("runsImport", agent=agent, file={"name": "r.jsonl", "text": jsonl(gift_shop.WRAPPING)})
    cases = {"name": "c.jsonl", "text": jsonl(gift_shop.WRAPPING_CASES)}
    api.do("datasetImport", id=world.ids["gift-desk-questions"], file=cases)
    return gift_shop.GiftShop(api, agent, base["id"])


def _wrapping_reply(body):
    asked = "online bicycle shop" in system_of(body) and "wrap" in question_of(body)
    return gift_shop.agent_reply(body) if asked else None


def seed(world):
    for name, steps in (("email-replies", 0), ("trade-desk", 1), ("website-chat", 2)):
        session = wizard.start(world.api, add_shop(world, name)).go_on(steps)
        world.ids[f"{name}-session"] = session.id
    gifts = add_gifts(world)
    session = gifts.start().go_on(2)
    gifts.write_draft()
    world.ids["gift-desk-session"] = session.id
