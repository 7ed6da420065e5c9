"""The limits that are met only once other things exist: a parked run, a grade, a full memory."""

from contextlib import ExitStack

import pytest

from models.architect import ArchitectChat, Speaker
from rules.errors import Refusal
from schema.errors import Rejection
from services.architect.chats import add_message
from tests import shop
from tests.chatting import calling, make_bot, results_of
from tests.gift_shop import WRAPPING, WRAPPING_CASES, open_gift_shop
from tests.limits.calls import FAR, names
from tests.limits.page import stated
from tests.services.knowledge.library import search
from web.graphql.quotas import Quotas

pytestmark = pytest.mark.faults


def holds(api, what, mutation, text, **arguments):
    """Refused past the limit by a message that names it, and then taken at the limit."""
    most = stated(what)
    for size in (most + 1, FAR * most):
        assert f"{most:,}" in api.refusal(mutation, **arguments, **{text: "x" * size})["message"]
    api.do(mutation, **arguments, **{text: "x" * most})


def test_a_note_on_an_approval(api, model_server):
    model_server.script = calling(("remember", {"note": "Likes tea"}))
    bot = make_bot(api, model_server, capabilities={"memory": {}}, approvals=["remember"])
    (approval,) = bot.ask(user="ada")["approvals"]

    holds(api, "Note on an approval", "approvalDecide", "note", id=approval["id"], approve=True)


def test_a_note_on_a_grade(api, model_server):
    run = make_bot(api, model_server).evaluate({"input": "Hi", "contains": "never said"})
    first = {"evalRun": run, "position": 0, "side": 0}

    holds(api, "Note on a grade", "gradeOverturn", "note", of=first, passed=True)


def test_a_reason_for_an_override(api, model_server):
    opened = shop.open_shop(api, model_server)
    production = api.node(opened.agent, "Agent", "environments { id }")["environments"][0]["id"]
    api.do("suiteCreate", name="guard", dataset=opened.dataset, settings={"guards": True})
    shop.write_instructions(api, opened.agent, "Be rude.")
    api.do("agentPublish", id=opened.agent)

    holds(api, "Reason for overriding", "environmentPromote", "overrideReason", id=production)


def test_a_knowledge_draft(api, model_server):
    gifts = open_gift_shop(api, model_server, WRAPPING, WRAPPING_CASES)
    gifts.start()

    holds(api, "Knowledge draft", "knowledgeDraftEdit", "text", id=gifts.write_draft(), revision=1)


def test_text_to_search_cases_for(api, model_server):
    most = stated("Text to search cases")
    dataset = make_bot(api, model_server).dataset({"input": "x" * most})

    def found(size):
        return api.node(dataset, "Dataset", f'cases(text: "{"x" * size}") {{ totalCount }}')

    assert found(most) == {"cases": {"totalCount": 1}}
    with pytest.raises(Refusal, match=f"at most {most}"):
        found(FAR * most)


def test_a_memory_fills_up(api, model_server):
    most, each = stated("Memory notes"), 25
    bot, notes = make_bot(api, model_server, capabilities={"memory": {}}), names(most + each)
    for first in range(0, len(notes), each):
        model_server.script = calling(*(("remember", {"note": n}) for n in notes[first:][:each]))
        bot.ask(user="ada")

    results = [result for body in model_server.requests for result in results_of(body)]
    assert results[:most] == ["Noted."] * most
    assert all("is full" in result for result in results[most:])


def test_an_agent_reaches_only_so_many_specialists(api, model_server):
    most, team = stated("Specialists that"), [{"name": name} for name in names(19)]
    for member in team:
        make_bot(api, model_server, member["name"])
    leads = [{"name": f"lead{n}"} for n in range(most // (len(team) + 1))]
    for lead in leads:
        make_bot(api, model_server, lead["name"], specialists=team)

    full = make_bot(api, model_server, "full", specialists=leads)
    over = make_bot(api, model_server, "over", specialists=[*leads, team[0]])

    assert full.ask()["status"] == "COMPLETED"
    assert str(most) in api.refusal("agentRun", agent=over.id, chat={"input": "Hi"})["message"]


def test_a_chat_with_the_architect_fills_up(api, model_server):
    make_bot(api, model_server)
    chat = api.do("architectSay", "chat { id }", text="Hi", model="main")["id"]
    api.work()
    with api.store.writing(api.caller) as tx:
        for _ in range(stated("Messages in a chat") - 4):
            add_message(tx, tx.db.get(ArchitectChat, chat), Speaker.PERSON, content="Hi")

    api.do("architectSay", text="Hi", chat=chat)
    api.work()

    assert "full" in api.refusal("architectSay", text="Hi", chat=chat)["message"]


def test_requests_and_open_streams_are_counted_up_to_their_limits(api):
    quotas = Quotas()
    for _ in range(stated("Requests, new sockets")):
        quotas.count_request(api.caller)
    with pytest.raises(Rejection):
        quotas.count_request(api.caller)

    with ExitStack() as held:
        for _ in range(stated("Open subscriptions")):
            held.enter_context(quotas.holding(api.caller, "subscriptions"))
        with pytest.raises(Rejection):
            held.enter_context(quotas.holding(api.caller, "subscriptions"))


def test_a_search_reads_only_so_much_of_its_query(api, model_server):
    open_gift_shop(api, model_server).add_document("bulbs.md", "Every lamp fits an E27 bulb.")
    within = " " * (stated("Query of a knowledge") - 4)

    assert len(search(api, f"{within}bulb")["hits"]) == 1
    assert search(api, f"{within * 2}bulb")["hits"] == []
