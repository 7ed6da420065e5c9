import asyncio
import json

from llm.call import close_clients
from services.app import executor_for, work_off_own_jobs
from services.work import outbox
from tests import shop, wizard
from tests.gift_shop import FACT, WRAPPING, WRAPPING_CASES, open_gift_shop, script, unknown
from tests.scripted.gaps import is_classifier
from tests.scripted.server import Fail, question_of

COUNTS = "agentFault missingKnowledge covered noProblem unclassified"
CARDS = """cards { nodes { question cause topic { title } document { name } coveredAt
    answers { isTestQuestion answer comments rating why grades { passed } } } }"""
WAITING = ("WAITING", "UNDERSTAND", None)


def found(session, selection=COUNTS):
    return session.read(f"understanding {{ {selection} }}")["understanding"]


def counts(session):
    return {name: count for name, count in found(session).items() if count}


def cards(session):
    return {card["question"]: card for card in found(session, CARDS)["cards"]["nodes"]}


def classified(server):
    return [body for body in server.requests if is_classifier(body)]


def test_answers_are_sorted_and_only_the_agents_faults_reach_the_improver(api, model_server):
    runs = [
        *shop.CONVERSATIONS,
        *WRAPPING,
        unknown("Which bulb fits?"),
        {"input": "Do you ship to Peru?", "output": "No.", "rating": "down", "comment": "A pity."},
    ]
    gifts = open_gift_shop(api, model_server, runs)
    gifts.add_document("bulbs.md", "Every lamp fits an E27 bulb.")
    estimate = api.node(gifts.agent, "Agent", "sessionEstimate { atMostUsd }")["sessionEstimate"]
    session = gifts.start()

    assert session.state() == WAITING
    assert counts(session) == {"agentFault": 4, "missingKnowledge": 2, "covered": 1, "noProblem": 2}
    assert 0 < float(session.read("spentUsd")["spentUsd"]) <= float(estimate["atMostUsd"])
    dealt = cards(session)
    wrapping = dealt["Do you do gift wrapping?"]
    assert (wrapping["topic"], len(wrapping["answers"])) == ({"title": "gift wrapping"}, 2)
    assert dealt["Which bulb fits?"]["document"] == {"name": "bulbs.md"}
    assert dealt["Which bulb fits?"]["coveredAt"]
    assert dealt["When must I return a lamp?"]["answers"][0]["grades"] == [{"passed": False}]
    only = found(session, "cards(cause: AGENT_FAULT, first: 1) { totalCount nodes { cause } }")
    assert only["cards"] == {"totalCount": 4, "nodes": [{"cause": "AGENT_FAULT"}]}
    for case in (*shop.CASES, *WRAPPING_CASES):
        assert case["input"] not in json.dumps(classified(model_server))

    model_server.requests.clear()
    session.go_on()
    read = json.dumps(model_server.requests)
    assert shop.COMMENT in read
    assert not any(word in read for word in ("wrapping", "bulb", "Peru"))


def test_an_agent_without_knowledge_needs_no_classifier(api, model_server):
    twin = {"input": "When must I return a LAMP", "output": "Soon.", "rating": "down"}
    secret = "sk-" + "a1B2" * 10
    session = wizard.begin(api, model_server, runs=[twin | {"comment": secret}], cases=shop.CASES)

    assert counts(session) == {"agentFault": 4}
    assert not classified(model_server)
    answers = cards(session)[twin["input"]]["answers"]
    assert [each["isTestQuestion"] for each in answers] == [False, True]
    assert answers[0]["comments"] and secret not in json.dumps(answers)


def test_a_document_that_was_there_makes_it_the_agents_fault(api, model_server):
    gifts = open_gift_shop(api, model_server, runs=[])
    gifts.add_document("gifts.md", FACT)
    api.do("runsImport", agent=gifts.agent, file={"name": "r.jsonl", "text": shop.jsonl(WRAPPING)})

    card = cards(gifts.start())["Do you do gift wrapping?"]

    assert (card["cause"], card["document"]) == ("AGENT_FAULT", {"name": "gifts.md"})


def test_a_classifier_error_is_shown_and_the_session_still_halts(api, model_server):
    gifts = open_gift_shop(api, model_server)
    usual = script()
    model_server.script = lambda body: (
        Fail(400) if is_classifier(body) and "send this back" in question_of(body) else usual(body)
    )
    session = gifts.start()

    assert session.state() == WAITING
    assert counts(session) == {
        "agentFault": 3,
        "missingKnowledge": 2,
        "noProblem": 1,
        "unclassified": 1,
    }
    assert "Left unclassified: 1. The model 'main' failed" in found(session, "problem")["problem"]
    assert session.go_on().changes()


def test_a_session_with_only_missing_knowledge_lists_topics_and_makes_no_change(api, model_server):
    session = open_gift_shop(api, model_server, WRAPPING, WRAPPING_CASES).start()

    state = session.read("topics { answers topic { title } } nextStepBlocked { reason }")
    assert state["topics"] == [{"answers": 2, "topic": {"title": "gift wrapping"}}]
    assert state["nextStepBlocked"] == {"reason": "NOTHING_TO_LEARN"}
    assert session.refusal("sessionContinue", confirmedUsd="5") == "CONFLICT"


def test_interrupted_sorting_goes_on_and_buys_nothing_again(api, model_server, monkeypatch):
    gifts = open_gift_shop(
        api, model_server, [unknown(f"Wrap {n}?") for n in range(20)], WRAPPING_CASES
    )
    monkeypatch.setattr(api.store, "holder", outbox.this_process())
    session, usual = gifts.start(work=False), script()

    async def interrupted():
        stop, loop = asyncio.Event(), asyncio.get_running_loop()
        model_server.script = lambda body: (loop.call_soon_threadsafe(stop.set), usual(body))[1]
        (job,) = await api.store.read(None, outbox.own)
        await executor_for(api.store).execute(job, stop)
        await close_clients()

    asyncio.run(interrupted())
    assert session.state() == ("FAILED", "UNDERSTAND", "STEP_FAILED")
    assert 0 < len(classified(model_server)) < 20
    monkeypatch.setattr(api.store, "holder", None)
    model_server.script = usual

    assert session.do("sessionRetry").state() == WAITING
    assert counts(session) == {"missingKnowledge": 20}
    assert len(classified(model_server)) == 20


def test_sorting_that_a_dead_command_left_is_taken_over(api, model_server, monkeypatch):
    session = open_gift_shop(api, model_server, WRAPPING, WRAPPING_CASES).start(work=False)
    monkeypatch.setattr(api.store, "holder", outbox.this_process())

    api.do("sessionRetry", id=session.id)
    asyncio.run(work_off_own_jobs(api.store, asyncio.Event()))

    assert session.state() == WAITING
    assert len(classified(model_server)) == 2


def test_cancelling_stops_the_sorting(api, model_server):
    session = open_gift_shop(api, model_server, WRAPPING, WRAPPING_CASES).start(work=False)

    assert session.do("sessionCancel").state()[0] == "CANCELLED"
    assert not model_server.requests


def test_cards_without_a_problem_come_last_also_across_pages(api, model_server):
    session = wizard.begin(api, model_server, cases=shop.CASES)
    page = "{ nodes { cause } pageInfo { endCursor } }"

    first = found(session, f"cards(first: 3) {page}")["cards"]
    rest = found(session, f'cards(after: "{first["pageInfo"]["endCursor"]}") {page}')["cards"]

    causes = [card["cause"] for card in first["nodes"] + rest["nodes"]]
    assert causes == [*["AGENT_FAULT"] * 4, "NO_PROBLEM"]
