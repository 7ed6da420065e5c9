import itertools
import json
from decimal import Decimal

from tests import shop, wizard
from tests.gift_shop import WRAPPING, WRAPPING_CASES, open_gift_shop
from tests.scripted.server import Fail, Say

CHAT = "status problem messages { speaker content card { id title state estimate { atMostUsd } } }"
NEW = {
    "reason": "You asked.",
    "name": "helper",
    "description": "Helps.",
    "instructions": "Help.",
    "model": "main",
}


def talk(api, server, *calls, chat=None):
    """The scripted Architect makes these calls, one a step, and then says "Done."."""
    steps, others = list(calls), server.script

    def script(body):
        if "You are the Architect" not in str(body):
            return others(body)
        return Say(tool_calls=[steps.pop(0)]) if steps else "Done."

    server.script = script
    chat = api.do("architectSay", "chat { id }", text="Please.", model="main", chat=chat)["id"]
    api.work()
    return chat


def read(api, chat):
    return api.node(chat, "ArchitectChat", CHAT)


def card_in(api, chat):
    return next(m["card"] for m in reversed(read(api, chat)["messages"]) if m["card"])


def agents(api):
    return [each["name"] for each in api.query("{ agents { nodes { name } } }")["agents"]["nodes"]]


def test_it_drafts_an_agent_only_after_approval_and_the_audit_log_names_both(api, model_server):
    shop.open_shop(api, model_server)
    chat = talk(api, model_server, ("create_agent", NEW))
    before, card = agents(api), card_in(api, chat)

    api.do("architectCardDecide", id=card["id"], approve=True)
    api.work()

    assert (before, card["title"]) == (["shop"], "Create the agent helper as a draft")
    assert agents(api) == ["helper", "shop"]
    assert read(api, chat)["messages"][-1]["content"] == "Done."
    assert api.refusal("architectCardDecide", id=card["id"], approve=True)["code"] == "CONFLICT"
    entry = api.query("{ auditLog(first: 1) { nodes { throughArchitect actor { name } } } }")
    assert entry["auditLog"]["nodes"] == [{"throughArchitect": True, "actor": {"name": "Owner"}}]


def test_a_session_moves_between_the_architect_and_the_wizard(api, model_server):
    session = wizard.begin(api, model_server)
    step = {"reason": "Next.", "session": session.id}
    chat = talk(api, model_server, ("read_session", {"id": session.id}), ("continue_session", step))
    card = card_in(api, chat)

    unconfirmed = api.refusal("architectCardDecide", id=card["id"], approve=True)
    api.do(
        "architectCardDecide",
        id=card["id"],
        approve=True,
        confirmedUsd=card["estimate"]["atMostUsd"],
    )
    api.work()

    told = json.loads(read(api, chat)["messages"][2]["content"])
    assert (told["link"], unconfirmed["code"]) == (
        f"/agents/shop/improve/{session.id}",
        "PRICE_MOVED",
    )
    assert "to fix in the agent" in told["found"]
    assert told["next_step"] == "Write changes to shop"
    assert "at most $" in told["next_step_costs"]
    assert session.go_on().state()[0] == "READY"


def test_it_selects_the_changes_to_test(api, model_server):
    session = wizard.begin(api, model_server).go_on()
    step = {"reason": "You chose it.", "session": session.id}

    none, one = (
        card_in(api, talk(api, model_server, ("select_changes", step | {"changes": changes})))
        for changes in (["sug_0"], session.changes())
    )

    assert one["title"] == "Choose 1 of the changes to shop for testing"
    assert api.refusal("architectCardDecide", id=none["id"], approve=True)["code"] == "NOT_FOUND"
    api.do("architectCardDecide", id=one["id"], approve=True)


def test_without_approval_or_beyond_its_persons_rights_it_changes_nothing(api, model_server):
    session = wizard.begin(api, model_server).go_on(2)
    publish = ("end_session", {"reason": "Trust me.", "session": session.id, "how": "publish"})
    operator = api.as_role("operator")
    invented = [
        ("approve", {}),
        ("propose_change", {}),
        ("end_session", publish[1] | {"approved": True}),
    ]

    ignored = talk(api, model_server, *invented, publish)
    talk(api, model_server, chat=ignored)
    theirs = talk(operator, model_server, publish)
    card = card_in(operator, theirs)

    assert card_in(api, ignored)["state"] == "DECLINED"
    assert (
        operator.refusal("architectCardDecide", id=card["id"], approve=True)["code"] == "FORBIDDEN"
    )
    assert api.refusal("architectCardDecide", id=card["id"], approve=True)["code"] == "NOT_FOUND"
    assert session.state()[0] == "READY"
    assert shop.instructions_of(api, session.agent) == shop.INSTRUCTIONS


def test_it_reads_results_and_questions_and_stops_at_its_step_limit(api, model_server):
    session = wizard.begin(api, model_server).go_on(2)
    run = {"id": session.read("currentAttempt { test { id } }")["currentAttempt"]["test"]["id"]}
    reads = [
        ("read_eval_run", run),
        ("read_changed_answers", run),
        ("read_questions", {"dataset": "questions"}),
    ]

    chat = read(api, talk(api, model_server, *reads, *[("list_agents", {})] * 7))

    verdict, answers, questions, *_ = (
        m["content"] for m in chat["messages"] if m["speaker"] == "TOOL"
    )
    assert json.loads(verdict)["comparison"]["verdict"] == "BETTER"
    assert list(json.loads(answers)[0]["answers"].values()) == [shop.STALE, shop.CURRENT]
    assert len(json.loads(questions)["cases"]) == 20
    assert (chat["status"], "10 steps" in chat["problem"]) == ("IDLE", True)


def test_it_is_told_which_topics_the_knowledge_base_lacks(api, model_server):
    session = open_gift_shop(api, model_server, WRAPPING, WRAPPING_CASES).start()

    chat = read(api, talk(api, model_server, ("read_session", {"id": session.id})))

    assert json.loads(chat["messages"][2]["content"])["missing_topics"] == [
        {"title": "gift wrapping", "answers": 2, "has_draft": False, "is_covered": False}
    ]


def test_a_retry_shows_what_is_left_of_the_steps_price_and_needs_it_confirmed(api, model_server):
    session = wizard.begin(api, model_server).go_on()
    price, calls = Decimal(session.price()), itertools.count()
    model_server.script = lambda body: shop.agent_reply(body) if next(calls) < 3 else Fail(401)
    spent = Decimal(session.go_on().read("charges { usd }")["charges"][-1]["usd"])
    model_server.script = shop.script()
    retry = ("retry_session", {"reason": "The key works again.", "session": session.id})

    card = card_in(api, talk(api, model_server, retry))

    most = card["estimate"]["atMostUsd"]
    assert Decimal(most) == price - spent < price
    assert session.read("retryEstimate { atMostUsd }")["retryEstimate"] == card["estimate"]
    assert api.refusal("architectCardDecide", id=card["id"], approve=True)["code"] == "PRICE_MOVED"
    api.do("architectCardDecide", id=card["id"], approve=True, confirmedUsd=most)
    api.work()
    assert session.state()[0] == "READY"


def test_it_raises_the_limit_only_on_a_card_that_names_it(api, model_server):
    session = wizard.begin(api, model_server)
    step = {"reason": "You asked.", "session": session.id, "budget_usd": 7}
    card = card_in(api, talk(api, model_server, ("continue_session", step)))

    api.do("architectCardDecide", id=card["id"], approve=True, confirmedUsd="7")

    assert card["title"] == "Write changes to shop, with a new limit of $7.00"
    assert session.read("budgetUsd") == {"budgetUsd": "7.00"}
