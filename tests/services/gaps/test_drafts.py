import json

from tests.gift_shop import FACT, WRAPPING, WRAPPING_CASES, open_gift_shop, script, unknown
from tests.scripted.gaps import is_drafter
from tests.scripted.server import Fail


def sorted_shop(api, server, runs=WRAPPING):
    gifts = open_gift_shop(api, server, runs, WRAPPING_CASES)
    return gifts, gifts.start()


def drafting(server):
    return json.dumps([body for body in server.requests if is_drafter(body)])


def test_a_draft_is_its_own_work_and_adding_it_covers_the_topic(api, model_server):
    gifts, session = sorted_shop(api, model_server)
    spent, topic = session.read("spentUsd"), gifts.topics("id")[0]["id"]
    assert drafting(model_server) == "[]"
    assert (
        api.refusal("knowledgeDraftWrite", topic=topic, confirmedUsd="0")["code"] == "PRICE_MOVED"
    )

    draft = gifts.write_draft()

    written = gifts.draft(draft, "text unsupported stale costUsd")
    assert written["text"] == f"# Gift wrapping\n\n## Gift wrapping\n{FACT}\n"
    assert (written["unsupported"], written["stale"]) == (True, False)
    assert float(written["costUsd"]) > 0
    assert session.read("spentUsd") == spent
    api.do("knowledgeDraftAdd", id=draft, revision=1)
    assert gifts.topics("coveredBy { name }") == [{"coveredBy": {"name": "gift-wrapping.md"}}]
    found = session.read("understanding { covered cards(cause: COVERED) { totalCount } }")
    assert found["understanding"] == {"covered": 2, "cards": {"totalCount": 1}}
    assert api.refusal("knowledgeDraftAdd", id=draft, revision=1)["code"] == "CONFLICT"


def test_a_person_fills_in_what_a_draft_lacks_before_it_is_added(api, model_server):
    gifts, _ = sorted_shop(api, model_server, WRAPPING[1:])
    draft = gifts.write_draft()

    assert gifts.draft(draft, "placeholders") == {"placeholders": ["[FILL IN: Gift wrapping]"]}
    assert api.refusal("knowledgeDraftAdd", id=draft, revision=1)["code"] == "INVALID"
    assert (
        api.as_role("operator").refusal("knowledgeDraftEdit", id=draft, revision=1, text=FACT)[
            "code"
        ]
        == "FORBIDDEN"
    )
    api.do("knowledgeDraftEdit", id=draft, revision=1, text=FACT)
    assert api.refusal("knowledgeDraftAdd", id=draft, revision=1)["code"] == "CONFLICT"
    assert api.do("knowledgeDraftAdd", "draft { added }", id=draft, revision=2) == {"added": True}


def test_a_draft_follows_the_documents_around_it(api, model_server):
    gifts, _ = sorted_shop(api, model_server, WRAPPING[1:])
    source = gifts.add_document("paper.md", "Gift wrapping paper comes in 3 colours.")
    gifts.add_document("margins.md", "Gift wrapping earns us 90 percent.", readerIds=[])
    draft, standing = gifts.write_draft(), "stale unsupported sources { name }"

    assert gifts.draft(draft, standing) == {
        "stale": False,
        "unsupported": False,
        "sources": [{"name": "paper.md"}],
    }
    assert "90 percent" not in drafting(model_server)
    api.do("documentDelete", id=source)
    gifts.add_document("news.md", "We moved.")
    assert gifts.draft(draft, standing) == {"stale": True, "unsupported": True, "sources": []}
    assert gifts.write_draft() == draft
    assert gifts.draft(draft, "stale revision") == {"stale": False, "revision": 2}


def test_the_drafter_reads_no_held_out_question_and_no_credential(api, model_server):
    secret, copy = "sk-" + "a1B2" * 10, WRAPPING_CASES[0]["input"].upper()
    gifts, _ = sorted_shop(api, model_server, [unknown(copy), unknown("Wrap it?", f"Use {secret}")])

    draft = gifts.write_draft()

    assert gifts.topics() == [{"title": "gift wrapping", "gapCount": 2}]
    assert gifts.draft(draft, "questionCount") == {"questionCount": 1}
    assert "Wrap it?" in drafting(model_server)
    assert "present" not in drafting(model_server).lower()
    assert secret not in json.dumps(model_server.requests)


def test_a_failed_writing_keeps_the_earlier_text(api, model_server):
    gifts, _ = sorted_shop(api, model_server)
    draft = gifts.write_draft()
    api.do("knowledgeDraftEdit", id=draft, revision=1, text="Mine.")
    model_server.script = lambda body: Fail(400)

    gifts.write_draft()

    assert gifts.draft(draft, "status text") == {"status": "PAUSED", "text": "Mine."}
    model_server.script = script()
    assert FACT in gifts.draft(gifts.write_draft(), "text")["text"]


def test_a_topic_is_set_aside_for_one_session_only(api, model_server):
    gifts, session = sorted_shop(api, model_server)
    topic = gifts.topics("id")[0]["id"]

    session.do("sessionTopicSetAside", topic=topic).do("sessionDiscard")

    assert session.read("topics { setAside }") == {"topics": [{"setAside": True}]}
    assert session.refusal("sessionTopicSetAside", topic=topic, aside=False) == "CONFLICT"
    again = gifts.start().read("topics { setAside topic { id gapCount } }")
    assert again["topics"] == [{"setAside": False, "topic": {"id": topic, "gapCount": 2}}]


def test_a_draft_goes_with_its_knowledge_base(api, model_server):
    gifts, _ = sorted_shop(api, model_server)
    draft = gifts.write_draft()
    revision = api.node(gifts.agent, "Agent", "draft { revision }")["draft"]["revision"]
    api.do("agentDraftUpdate", id=gifts.agent, revision=revision, spec={"knowledge": []})
    api.do("agentPublish", id=gifts.agent)

    api.do("knowledgeBaseDelete", id=gifts.base)

    assert api.refusal("knowledgeDraftAdd", id=draft, revision=1)["code"] == "NOT_FOUND"
    assert gifts.topics("draftBlocked { code }") == [{"draftBlocked": {"code": "INVALID"}}]
