from datetime import timedelta

from services.runs import servers
from tests.chatting import calling, offered

BOUND = [{"name": "orders"}]
LOOKUP, REFUND = ("lookup", {"order": "A1"}), ("refund", {"order": "A1"})


def outcomes(run):
    return [call["outcome"] for call in run["toolCalls"]]


def test_a_writing_tool_waits_for_approval_and_then_runs_once(bot, orders, model_server):
    agent = bot(mcpServers=BOUND)
    model_server.script = calling(LOOKUP, REFUND)
    parked = agent.ask()
    assert parked["status"] == "AWAITING_APPROVAL"
    assert [(a["tool"], a["arguments"]) for a in parked["approvals"]] == [
        ("orders.refund", {"order": "A1"})
    ]
    assert orders.executed == [("lookup", "A1")]

    done = agent.decide(parked)
    assert (done["status"], done["output"]) == ("COMPLETED", "A1 was delivered | A1 was refunded")
    assert orders.executed == [("lookup", "A1"), ("refund", "A1")]
    assert len(model_server.requests) == 2


def test_an_eval_executes_no_tool_of_a_server(bot, orders, model_server):
    agent = bot(mcpServers=[{"name": "orders", "approval": "NEVER"}])
    model_server.script = calling(LOOKUP, REFUND)
    agent.evaluate({"input": "Refund A1", "expected_tool_calls": ["refund"]})
    (answer,) = agent.eval_answers()
    assert (answer["status"], outcomes(answer)) == ("COMPLETED", ["UNRECORDED", "UNRECORDED"])
    assert orders.executed == []


def test_a_denied_call_is_not_made_and_the_model_hears_why(bot, orders, model_server):
    agent = bot(mcpServers=BOUND)
    model_server.script = calling(REFUND)
    done = agent.decide(agent.ask(), approve=False, note="Too late")
    assert outcomes(done) == ["DENIED"]
    assert "Too late" in done["output"]
    assert orders.executed == []


def test_only_allowed_tools_are_offered_or_called_under_their_overrides(bot, orders, model_server):
    override = {"tool": "orders.lookup", "name": "find_order", "description": "By its number."}
    agent = bot(mcpServers=[{"name": "orders", "tools": ["lookup"]}], toolOverrides=[override])
    model_server.script = calling(("find_order", LOOKUP[1]), REFUND)
    run = agent.ask()
    tools = offered(model_server.requests[0])
    assert {name: tool["description"] for name, tool in tools.items()} == {
        "find_order": "By its number."
    }
    assert [call["name"] for call in run["toolCalls"]] == ["lookup", "refund"]
    assert outcomes(run) == ["EXECUTED", "FAILED"]
    assert orders.executed == [("lookup", "A1")]


def test_a_tools_error_reaches_the_model_and_the_key_never_does(bot, orders, model_server):
    agent = bot(mcpServers=BOUND)
    model_server.script = calling(("lookup", {"order": "missing"}), ("lookup", {"order": "key"}))
    assert outcomes(agent.ask()) == ["FAILED", "EXECUTED"]
    assert orders.key not in str(model_server.requests)


def test_a_tool_that_cannot_be_inspected_counts_as_writing(bot, orders, model_server, monkeypatch):
    agent = bot(mcpServers=BOUND)
    model_server.script = calling(LOOKUP)
    assert agent.ask()["status"] == "COMPLETED"
    monkeypatch.setattr(servers, "LISTING_LASTS", timedelta(0))
    orders.away = True
    assert agent.ask()["status"] == "AWAITING_APPROVAL"


def test_inspecting_lists_the_tools_with_their_hints(api, bot, orders):
    server = api.do("mcpServerInspect", "mcpServer { tools { name readOnly } }", name="orders")
    assert server["tools"] == [
        {"name": "lookup", "readOnly": True},
        {"name": "refund", "readOnly": False},
    ]
    spec = api.node(
        bot(mcpServers=BOUND).id, "Agent", "draft { spec { offeredTools { needsApproval } } }"
    )
    assert spec["draft"]["spec"]["offeredTools"] == [
        {"needsApproval": False},
        {"needsApproval": True},
    ]


def test_a_wrong_key_fails_the_run_and_says_so(api, bot, orders):
    api.do("mcpServerSave", name="orders", server={"url": orders.url, "apiKey": "wrong"})
    run = bot(mcpServers=BOUND).ask()
    assert run["status"] == "FAILED"
    assert "refused the key (HTTP 401)" in run["error"]


def test_a_new_address_needs_the_key_again(api, orders):
    error = api.refusal("mcpServerSave", name="orders", server={"url": orders.url + "/other"})
    assert "needs its credential again" in error["message"]


def test_only_an_admin_saves_a_private_address(api, orders):
    builder = api.as_role("builder")
    error = builder.refusal("mcpServerSave", name="mine", server={"url": orders.url})
    assert "only connections that an admin saved" in error["message"]


def test_binding_a_server_or_widening_it_needs_the_right_to_manage_it(api, bot, orders):
    member = api.as_role("member")
    bot()
    agent = member.do("agentCreate", "agent { id }", name="own", spec={"model": "main"})["id"]
    narrow = {"mcpServers": [{"name": "orders", "tools": ["lookup"]}]}
    assert (
        member.refusal("agentDraftUpdate", id=agent, revision=1, spec=narrow)["code"] == "FORBIDDEN"
    )
    api.do("agentDraftUpdate", id=agent, revision=1, spec=narrow)
    member.do("agentDraftUpdate", id=agent, revision=2, spec={"instructions": "Be brief."})
    wider = {"mcpServers": BOUND}
    assert (
        member.refusal("agentDraftUpdate", id=agent, revision=3, spec=wider)["code"] == "FORBIDDEN"
    )
    assert member.query("{ mcpServers { totalCount } }")["mcpServers"]["totalCount"] == 0
