import asyncio

import pytest

from services.app import open_store
from services.runs import memory, tools
from services.runs.approvals import RunParked
from tests.chatting import Bot, calling, offered, results_of
from tests.scripted.server import Fail, Say, system_of
from tests.support import Api

TICKET = {"type": "object", "properties": {"id": {"type": "integer"}}, "required": ["id"]}
APP_TOOLS = [{"name": "ticket", "parameters": TICKET}]
GUARDED_MEMORY = {"capabilities": {"memory": {}}, "approvals": ["remember"]}
REMEMBER = ("remember", {"note": "Likes tea"})


def test_an_environment_answers_in_production_and_the_draft_as_a_test(api, bot, model_server):
    agent = bot(instructions="Greet {{name}}. Keep {} as it is.")
    api.do("agentDraftUpdate", id=agent.id, revision=1, spec={"instructions": "Be new."})
    model_server.script = system_of
    served, tested = agent.ask(variables={"name": "Ada"}), agent.ask(draft=True)
    assert served["output"] == "Greet Ada. Keep {} as it is."
    assert (served["source"], served["version"]) == ("PRODUCTION", 1)
    assert (tested["output"], tested["source"], tested["version"]) == ("Be new.", "TEST", None)
    assert float(served["costUsd"]) > 0


def test_a_conversation_goes_on_from_its_own_last_run(api, bot, model_server):
    agent = bot()
    model_server.script = lambda body: "+".join(m["content"] for m in body["messages"][1:])
    agent.ask("a", conversation="c")
    assert agent.ask("b", conversation="c")["output"] == "a+a+b"
    assert agent.ask("c", conversation="c", history=[])["output"] == "c"
    assert Bot(api.as_role("member"), agent.id).ask("d", conversation="c")["output"] == "d"


def test_a_member_reads_their_own_runs_and_no_others(api, bot):
    agent, member = bot(), api.as_role("member")
    others = agent.start()
    assert Bot(member, agent.id).ask()["output"] == "OK"
    assert member.refusal("runCancel", id=others)["code"] == "NOT_FOUND"
    viewer = api.as_role("viewer")
    assert viewer.refusal("agentRun", agent=agent.id, chat={"input": "Hi"})["code"] == "FORBIDDEN"


@pytest.mark.parametrize(
    ("call", "told"),
    [
        (("ticket", '{"id": '), "not JSON"),
        (("ticket", '{"id": NaN}'), "not JSON"),
        (("ticket", '{"id": 1e999}'), "not a finite number"),
        (("ticket", "[1]"), "one JSON object"),
        (("ticket", '{"id":' + "[" * 200 + "]" * 200 + "}"), "at most 50 deep"),
        (("ticket", {"id": "seven"}), "does not fit"),
        (("tickets", {}), "no tool named"),
    ],
)
def test_a_broken_call_is_explained_to_the_model(bot, model_server, call, told):
    model_server.script = calling(call)
    run = bot(tools=APP_TOOLS).ask()
    assert (run["status"], run["toolCalls"][0]["outcome"]) == ("COMPLETED", "FAILED")
    assert told in run["output"]


def test_the_step_limit_fails_the_run_without_a_last_round_of_calls(bot, model_server):
    model_server.script = lambda body: Say(None, [REMEMBER])
    run = bot(maxSteps=3, capabilities={"memory": {}}).ask()
    assert (run["status"], len(run["toolCalls"]), len(model_server.requests)) == ("FAILED", 2, 3)
    assert "limit of 3 steps" in run["error"]


def test_the_callers_app_answers_its_own_tools(api, bot, model_server):
    agent = bot()
    model_server.script = calling(("ticket", {"id": 1}), ("ticket", {"id": 2}))
    run = agent.ask(tools=APP_TOOLS)
    assert run["status"] == "AWAITING_TOOL_RESULTS"
    first, second = (
        [{"call": c["id"], "result": f"t{c['arguments']['id']}"}] for c in run["requestedCalls"]
    )
    other = api.as_role("operator")
    assert other.refusal("runToolResultsSubmit", id=run["id"], results=first)["code"] == "FORBIDDEN"
    api.do("runToolResultsSubmit", id=run["id"], results=second)
    assert api.refusal("runToolResultsSubmit", id=run["id"], results=second)["code"] == "INVALID"
    api.do("runToolResultsSubmit", id=run["id"], results=first)
    assert agent.outcome(run["id"])["output"] == "t1 | t2"
    assert list(offered(model_server.requests[0])) == ["ticket"]


def test_a_parked_run_survives_a_restart_and_only_the_right_role_decides(api, bot, model_server):
    agent = bot(**GUARDED_MEMORY)
    model_server.script = calling(REMEMBER)
    parked = agent.ask()
    approval = {"id": parked["approvals"][0]["id"], "approve": True}
    restarted = Api(open_store(api.store.settings), api.caller)
    assert restarted.as_role("builder").refusal("approvalDecide", **approval)["code"] == "FORBIDDEN"
    assert restarted.as_role("member").refusal("approvalDecide", **approval)["code"] == "NOT_FOUND"
    operator = restarted.as_role("operator")
    assert operator.query("{ approvals { totalCount } }")["approvals"]["totalCount"] == 1
    assert Bot(operator, agent.id).decide(parked)["output"] == "Noted."
    assert operator.refusal("approvalDecide", **approval)["code"] == "CONFLICT"
    restarted.store.close()


def test_cancelling_withdraws_the_approval(api, bot, model_server):
    agent = bot(**GUARDED_MEMORY)
    model_server.script = calling(REMEMBER)
    parked = agent.ask()
    api.do("runCancel", id=parked["id"])
    run = agent.outcome(parked["id"])
    assert (run["status"], run["approvals"][0]["state"]) == ("CANCELLED", "WITHDRAWN")
    approval = run["approvals"][0]["id"]
    assert api.refusal("approvalDecide", id=approval, approve=True)["code"] == "CONFLICT"


def test_a_run_cancelled_while_the_model_writes_executes_no_tool(api, bot, model_server):
    agent = bot(capabilities={"memory": {}})
    run_id = agent.start()

    async def cancel_first(body):
        await asyncio.to_thread(api.do, "runCancel", id=run_id)
        return Say(None, [REMEMBER])

    model_server.script = cancel_first
    assert agent.outcome(run_id)["status"] == "CANCELLED"
    model_server.script = system_of
    assert "tea" not in agent.ask()["output"]


def test_an_interrupted_writing_call_is_not_repeated(bot, model_server, monkeypatch):
    made = []

    async def die_after_writing(run, note):
        made.append(await memory.remember(run, note))
        job = next(t for t in asyncio.all_tasks() if t.get_coro().__name__ == "run_chat")
        job.cancel()
        await asyncio.Future()

    monkeypatch.setitem(tools._BUILT_IN, "remember", die_after_writing)
    model_server.script = calling(REMEMBER)
    run = bot(capabilities={"memory": {}}).ask()
    assert made == ["Noted."]
    assert "may or may not have taken effect" in results_of(model_server.requests[-1])[0]
    assert run["status"] == "COMPLETED"


def test_a_run_over_budget_calls_no_model(api, bot, model_server):
    agent = bot()
    api.do("budgetSet", usd="0.000001", agent=agent.id)
    run = agent.ask()
    assert (run["status"], model_server.requests) == ("BUDGET_EXCEEDED", [])
    assert "the agent's monthly budget" in run["error"]


@pytest.mark.parametrize("status", [401, 500])
def test_a_providers_failure_fails_the_run(bot, model_server, status):
    model_server.script = lambda body: Fail(status)
    run = bot().ask()
    assert run["status"] == "FAILED"
    assert f"Scripted failure {status}" in run["error"]


def test_a_long_result_is_shortened_visibly_and_odd_characters_are_stored(api, bot, model_server):
    agent = bot(tools=APP_TOOLS)
    model_server.script = calling(("ticket", '{"id": 1, "note": "\\u0000\\ud800"}'))
    run = agent.ask()
    results = [{"call": run["requestedCalls"][0]["id"], "result": "\x00" + "x" * 300_000}]
    api.do("runToolResultsSubmit", id=run["id"], results=results)
    output = agent.outcome(run["id"])["output"]
    assert len(output) < 201_000
    assert output.endswith("the result is too long.]")


def test_parking_is_announced_once_with_every_waiting_call(api, bot, model_server):
    heard = []
    api.store.hooks[RunParked] = [lambda tx, parked: heard.append(len(parked.approvals))]
    agent = bot(**GUARDED_MEMORY)
    model_server.script = calling(REMEMBER, ("remember", {"note": "Has a cat"}))
    run = agent.ask()
    api.do("approvalDecide", id=run["approvals"][0]["id"], approve=True)
    run = agent.outcome(run["id"])
    assert run["status"] == "AWAITING_APPROVAL"
    assert agent.decide(run)["output"] == "Noted. | Noted."
    assert heard == [2]
