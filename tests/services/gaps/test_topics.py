import asyncio

from llm.embeddings import local, packed
from services.gaps.grouping import group_searches
from tests.chatting import Bot
from tests.gift_shop import open_gift_shop, script
from tests.scripted.embeddings import vector_of
from tests.scripted.server import Say, question_of


def searching(body):
    if body["messages"][-1]["role"] == "tool":
        return "That is all I found."
    return Say(None, [(body["tools"][0]["function"]["name"], {"query": question_of(body)})])


def ask(gifts, server, *questions):
    server.script = script(searching)
    for question in questions:
        Bot(gifts.api, gifts.agent).ask(question)
    asyncio.run(group_searches(gifts.api.store))


def test_searches_that_found_nothing_form_stable_topics(api, model_server):
    gifts = open_gift_shop(api, model_server, runs=[])
    gifts.add_document("delivery.md", "Delivery takes 3 days.")
    ask(gifts, model_server, "gift wrapping", "delivery days", "gift cards")
    before = gifts.topics("id")

    ask(gifts, model_server, "wrapping gifts nicely")

    assert gifts.topics("id") == before
    assert gifts.topics() == [
        {"title": "gift cards", "gapCount": 1},
        {"title": "gift wrapping", "gapCount": 2},
    ]
    assert api.as_role("viewer").refusal("knowledgeTopicCover", **before[0])["code"] == "NOT_FOUND"


def test_with_embeddings_gaps_are_grouped_by_meaning(api, model_server, monkeypatch):
    monkeypatch.setattr(local, "why_unavailable", lambda: None)
    monkeypatch.setattr(local, "is_downloaded", lambda: True)
    monkeypatch.setattr(local, "embed", lambda texts: packed([vector_of(t) for t in texts]))
    gifts = open_gift_shop(api, model_server, runs=[], settings={"keywordsOnly": False})

    ask(gifts, model_server, "refund", "money back", "parcel")

    assert gifts.topics() == [
        {"title": "parcel", "gapCount": 1},
        {"title": "refund", "gapCount": 2},
    ]


def test_what_is_still_not_found_after_a_cover_is_a_new_topic(api, model_server):
    gifts = open_gift_shop(api, model_server, runs=[])
    ask(gifts, model_server, "gift wrapping")
    document = gifts.add_document("paper.md", "Paper and ribbon are free.")
    api.do("knowledgeTopicCover", id=gifts.topics("id")[0]["id"], document=document)

    ask(gifts, model_server, "gift wrapping")

    assert gifts.topics("covered") == [{"covered": False}, {"covered": True}]
    api.do("documentDelete", id=document)
    assert gifts.topics("covered") == [{"covered": False}] * 2
