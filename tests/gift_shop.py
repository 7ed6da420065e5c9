"""The made-up shop with a handbook that says nothing about gift wrapping."""

from dataclasses import dataclass

from tests import shop, wizard
from tests.scripted.gaps import gap_replies
from tests.scripted.server import Say, question_of, system_of
from tests.support import Api

FACT = "Gift wrapping costs 4 euros."
SUBJECTS = {"wrap": "gift wrapping", "bulb": "bulb sizes", "deliver": "delivery"}


def unknown(question, comment=None, **more):
    return {
        "input": question,
        "output": "I do not know.",
        "rating": "down",
        "comment": comment,
    } | more


WRAPPING = [unknown("Do you do gift wrapping?", FACT), unknown("Is wrapping a gift possible?")]
WRAPPING_CASES = [
    {
        "id": f"w{n}",
        "input": f"Gift wrapping for present{n}x?",
        "contains": "4 euros",
        "split": "held_out",
    }
    for n in range(6)
]


def agent_reply(body):
    """It knows about wrapping from its prompt, or else from a search."""
    question, last = question_of(body), body["messages"][-1]
    if "wrap" not in question:
        return shop.agent_reply(body)
    if FACT in system_of(body):
        return FACT
    if last["role"] == "tool":
        return FACT if FACT in last["content"] else "I do not know."
    return Say(None, [(body["tools"][0]["function"]["name"], {"query": "gift wrapping"})])


def script(agent=agent_reply):
    helpers, others = gap_replies(SUBJECTS), shop.script(agent=agent)
    return lambda body: helpers(body) or others(body)


@dataclass
class GiftShop:
    api: Api
    agent: str
    base: str

    def add_document(self, name, text, **more):
        file = {"name": name, "text": text}
        return self.api.do(
            "documentAdd", "document { id }", knowledgeBase=self.base, file=file, **more
        )["id"]

    def start(self, **options):
        return wizard.start(self.api, self.agent, **options)

    def topics(self, selection="title gapCount"):
        found = self.api.node(self.agent, "Agent", f"knowledgeTopics {{ nodes {{ {selection} }} }}")
        return found["knowledgeTopics"]["nodes"]

    def write_draft(self, title="gift wrapping"):
        listed = self.topics("id title draftEstimate { atMostUsd }")
        topic = next(each for each in listed if each["title"] == title)
        price = topic["draftEstimate"]["atMostUsd"]
        draft = self.api.do(
            "knowledgeDraftWrite", "draft { id }", topic=topic["id"], confirmedUsd=price
        )
        self.api.work()
        return draft["id"]

    def draft(self, draft_id, selection):
        return self.api.node(draft_id, "KnowledgeDraft", selection)


def open_gift_shop(
    api,
    server,
    runs=(*shop.CONVERSATIONS, *WRAPPING),
    cases=(*shop.CASES, *WRAPPING_CASES),
    settings=None,
):
    agent = shop.open_shop(api, server, runs=runs, cases=cases).agent
    server.script = script()
    base = api.do(
        "knowledgeBaseCreate",
        "knowledgeBase { id }",
        name="handbook",
        settings=settings or {"keywordsOnly": True},
    )
    revision = api.node(agent, "Agent", "draft { revision }")["draft"]["revision"]
    api.do("agentDraftUpdate", id=agent, revision=revision, spec={"knowledge": ["handbook"]})
    api.do("agentPublish", id=agent)
    return GiftShop(api, agent, base["id"])
