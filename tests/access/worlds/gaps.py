"""A session that found a missing topic, with a draft that was checked and a covered answer."""

from sqlmodel import select

from models.gaps import GapKind
from models.runs import Run
from services.gaps.grouping import lack_in, place
from tests import shop, wizard
from tests.gift_shop import FACT, WRAPPING_CASES, GiftShop, agent_reply, unknown
from tests.scripted.gaps import gap_replies

NEEDS = ["shop"]


def seed(side):
    api, gifts = side.api, _shop(side)
    helpers = gap_replies({"wrap": side.talk("gift wrapping"), "bulb": side.talk("bulbs")})
    earlier, side.server.script = side.server.script, lambda b: helpers(b) or agent_reply(b)
    session = wizard.start(api, gifts.agent)
    source = gifts.add_document(f"{side.name('paper')}.md", side.text("Gift wrapping: 3 colours."))
    draft = gifts.write_draft(side.talk("gift wrapping"))
    topic = gifts.topics("id")[0]["id"]
    api.do("knowledgeDraftEdit", id=draft, revision=1, text=side.talk(FACT))
    session.do("sessionDraftCheck", draft=draft, level="CONTEXT", confirmedUsd="100")
    session.do("sessionTopicSetAside", topic=topic)
    api.do("knowledgeTopicCover", id=topic, document=source)
    api.do("knowledgeTopicCover", id=topic)
    side.example("knowledgeDraftAdd", id=draft, revision=2)
    side.example("ImprovementSession.draftCheckPreview", draft=draft, level="CONTEXT")
    side.server.script = earlier
    _topic_of_the_first_agent(side)


def _topic_of_the_first_agent(side):
    """The walk lists the topics of that agent only, which has no knowledge base to search."""
    with side.api.store.writing(side.api.caller) as tx:
        run = tx.db.exec(select(Run).where(Run.agent_id == side.agent).order_by(Run.id)).first()
        place(tx, side.agent, [lack_in(run, GapKind.SEARCH, side.talk("fees"), by_meaning=False)])


def _shop(side):
    api, name = side.api, side.name("gifts")
    base = api.do(
        "knowledgeBaseCreate", "knowledgeBase { id }", name=name, settings={"keywordsOnly": True}
    )
    spec = {"model": "main", "knowledge": [name], "modelSettings": {"maxTokens": 100}}
    agent = api.do("agentCreate", "agent { id }", name=name, spec=spec)["id"]
    api.do("agentPublish", id=agent)
    runs = [
        unknown(side.talk(question), side.talk("Bad."))
        for question in ("Wrapping a gift?", "Bulb?")
    ]
    api.do("runsImport", agent=agent, file={"name": "r.jsonl", "text": shop.jsonl(runs)})
    dataset = api.do("datasetCreate", "dataset { id }", name=name, agent=agent)["id"]
    api.do(
        "datasetImport", id=dataset, file={"name": "c.jsonl", "text": shop.jsonl(WRAPPING_CASES)}
    )
    gifts = GiftShop(api, agent, base["id"])
    gifts.add_document(f"{side.name('bulbs')}.md", side.text("The bulb is an E27."))
    return gifts
