import asyncio

from llm.messages import Reply, Usage
from rules.permissions import Role
from services.access.keys import create_program_key
from services.spending import gateway
from tests.chatting import calling
from tests.scripted.server import Drop
from tests.servers import Remote, eventually

FOLLOW = """subscription($id: ID!) {
  runChanged(id: $id) { kind run { status output toolCalls { outcome } approvals { id } } } }"""


def until(receive, reached):
    while not reached(run := receive()["run"]):
        pass
    return run


def test_a_subscriber_follows_a_run_through_its_approval(api, bot, servers, model_server):
    agent = bot(capabilities={"memory": {}}, approvals=["remember"])
    with api.store.writing(api.caller) as tx:
        _, key = create_program_key(tx, "app", Role.MEMBER)
    remote = Remote(servers.serve_and_work().url, key)
    model_server.script = calling(("remember", {"note": "Likes tea"}))
    chat = {"input": "Hi", "user": "ada"}
    run_id = remote.do("agentRun", "run { id }", agent=agent.id, chat=chat)["id"]

    with remote.subscribe(FOLLOW, id=run_id) as receive:
        parked = until(receive, lambda run: run["status"] == "AWAITING_APPROVAL")
        api.do("approvalDecide", id=parked["approvals"][0]["id"], approve=True)
        done = until(receive, lambda run: run["status"] == "COMPLETED")
    with remote.subscribe(FOLLOW, id=run_id) as receive:
        late = receive()

    assert parked["toolCalls"] == [{"outcome": "PENDING"}]
    assert (done["output"], done["toolCalls"]) == ("Noted.", [{"outcome": "EXECUTED"}])
    assert late == {"kind": "run.current", "run": done}


def test_text_is_readable_while_the_model_still_writes(api, bot, monkeypatch):
    agent, seen = bot(), []
    run_id = agent.start()

    async def slow_model(connection, request, on_text):
        on_text("Half")
        run = await asyncio.to_thread(
            eventually, lambda: api.node(run_id, "Run", "output")["output"]
        )
        seen.append(run)
        return Reply("Half and whole", Usage(1, 1), 1)

    monkeypatch.setattr(gateway, "call", slow_model)
    assert agent.outcome(run_id)["output"] == "Half and whole"
    assert seen == ["Half"]


def test_a_stream_that_breaks_off_fails_the_run_and_is_not_bought_again(bot, model_server):
    model_server.script = lambda body: Drop(after="Half")
    assert (bot().ask()["status"], len(model_server.requests)) == ("FAILED", 1)
