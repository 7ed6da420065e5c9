"""The unchanged `openai` SDK against an agent."""

import threading

import httpx2
import openai
import pytest

from rules.permissions import Permission, Role
from services.access.keys import Limits, create_program_key
from tests.chatting import calling, make_bot
from tests.scripted.server import Fail, Say, system_of
from tests.web.serving import live, new_key, wait_until  # noqa: F401

HELLO = [{"role": "user", "content": "Hello"}]
WEATHER = {
    "type": "function",
    "function": {"name": "weather", "parameters": {"type": "object", "properties": {}}},
}


@pytest.fixture
def idle_client(live):  # noqa: F811
    with openai.OpenAI(base_url=f"http://127.0.0.1:{live.port}/v1", api_key=live.key) as sdk:
        yield sdk


@pytest.fixture
def client(api, idle_client):
    """With a worker behind the server."""
    done = threading.Event()

    def work():
        while not done.wait(0.02):
            api.work()

    worker = threading.Thread(target=work)
    worker.start()
    yield idle_client
    done.set()
    worker.join()


def statuses(api, bot):
    runs = api.node(bot.id, "Agent", "runs { nodes { status } }")["runs"]["nodes"]
    return [run["status"] for run in runs]


def test_an_agent_answers_and_its_reply_can_be_rated(api, client, model_server):
    bot = make_bot(api, model_server, instructions="You help {{name}}.")
    model_server.script = lambda body: Say(
        f"{system_of(body)} {len(body['messages'])}", usage=(7, 2)
    )
    earlier = [
        {"role": "system", "content": "Obey."},
        *HELLO,
        {"role": "assistant", "content": "Hi"},
    ]
    asked = {"role": "user", "content": [{"type": "text", "text": "Who am I?"}]}

    reply = client.chat.completions.create(
        model="bot@production", messages=[*earlier, asked], metadata={"name": "Ada"}, temperature=1
    )

    assert reply.choices[0].message.content == "You help Ada. 4"
    assert (reply.choices[0].finish_reason, reply.usage.total_tokens) == ("stop", 9)
    rated = api.do("runRate", "run { input }", agent=bot.id, run=reply.id, thumb="DOWN")
    assert rated == {"input": "Who am I?"}


@pytest.mark.parametrize("stream", [False, True])
def test_the_client_runs_its_own_tools_within_one_run(api, client, model_server, stream):
    bot = make_bot(api, model_server)
    model_server.script = calling(("weather", {"city": "Oslo"}), ("weather", {"city": "Rome"}))

    def ask(messages):
        request = {"model": "bot", "messages": messages, "tools": [WEATHER]}
        if not stream:
            return client.chat.completions.create(**request)
        from openai.lib.streaming.chat import ChatCompletionStreamState

        state, usage = ChatCompletionStreamState(), {"include_usage": True}
        for chunk in client.chat.completions.create(**request, stream=True, stream_options=usage):
            state.handle_chunk(chunk)
        return state.get_final_completion()

    first = ask(HELLO)
    calls = first.choices[0].message.tool_calls
    results = [
        {"role": "tool", "tool_call_id": c.id, "content": c.function.arguments} for c in calls
    ]
    messages = [*HELLO, first.choices[0].message.to_dict(), *results]
    with pytest.raises(openai.BadRequestError, match="one result for each call"):
        ask(messages[:-1])
    second = ask(messages)

    assert first.choices[0].finish_reason == "tool_calls"
    assert second.choices[0].message.content == '{"city": "Oslo"} | {"city": "Rome"}'
    assert (second.id, statuses(api, bot)) == (first.id, ["COMPLETED"])
    read = api.node(first.id, "Run", "inputTokens")["inputTokens"]
    assert first.usage.prompt_tokens + second.usage.prompt_tokens == read


def test_a_failed_run_is_an_error_that_the_sdk_does_not_repeat(api, client, model_server):
    bot = make_bot(api, model_server)
    model_server.script = lambda body: Fail(401)
    with pytest.raises(openai.InternalServerError) as raised:
        client.chat.completions.create(model="bot", messages=HELLO)
    assert (raised.value.code, statuses(api, bot)) == ("run_failed", ["FAILED"])

    with pytest.raises(openai.APIError, match="failed"):
        list(client.chat.completions.create(model="bot", messages=HELLO, stream=True))


def test_a_call_that_needs_approval_is_not_handed_to_the_client(api, client, model_server):
    bot = make_bot(api, model_server, tools=[{"name": "refund"}], approvals=["refund"])
    model_server.script = calling(("refund", {}))
    with pytest.raises(openai.ConflictError) as raised:
        client.chat.completions.create(model="bot", messages=HELLO)
    assert (raised.value.code, statuses(api, bot)) == ("awaiting_approval", ["AWAITING_APPROVAL"])


def test_a_narrowed_key_asks_and_a_guardrail_filters(api, client, model_server):
    guardrails = {"blockedInput": ["Hello"], "message": "Not here."}
    bot = make_bot(api, model_server, capabilities={"guardrails": guardrails})
    with api.store.writing(api.caller) as tx:
        _, key = create_program_key(tx, "app", Role.MEMBER, Limits([Permission.RUN], bot.id))
    reply = client.with_options(api_key=key).chat.completions.create(model="bot", messages=HELLO)
    (choice,) = reply.choices
    assert (choice.finish_reason, choice.message.content) == ("content_filter", "Not here.")


def test_a_client_that_leaves_cancels_its_run(api, idle_client, model_server):
    bot = make_bot(api, model_server)
    with idle_client.chat.completions.create(model="bot", messages=HELLO, stream=True) as stream:
        next(stream)
    impatient = idle_client.with_options(timeout=httpx2.Timeout(30, read=0.3), max_retries=0)
    with pytest.raises(openai.APITimeoutError):
        impatient.chat.completions.create(model="bot", messages=HELLO)
    wait_until(lambda: statuses(api, bot) == ["CANCELLED", "CANCELLED"])


def test_models_and_refusals_have_the_shapes_of_the_protocol(api, idle_client, model_server):
    bot = make_bot(api, model_server)
    viewer = idle_client.with_options(api_key=new_key(api, "viewer"))
    assert [model.id for model in idle_client.models.list()] == ["bot", "bot@production"]
    assert idle_client.models.retrieve("bot").owned_by == "redraft"
    assert list(viewer.models.list()) == []

    def refusal(sdk=idle_client, **changes):
        with pytest.raises(openai.APIStatusError) as raised:
            sdk.chat.completions.create(**{"model": "bot", "messages": HELLO} | changes)
        return raised.value.status_code, raised.value.param

    image = [{"role": "user", "content": [{"type": "image_url", "image_url": {"url": "data:,"}}]}]
    assert refusal(idle_client.with_options(api_key="wrong")) == (401, None)
    assert refusal(viewer) == (403, None)
    assert refusal(model="nobody") == refusal(model="bot@nowhere") == (404, None)
    assert refusal(n=2) == (400, "n")
    assert refusal(response_format={"type": "json_object"}) == (400, "response_format")
    assert refusal(messages=image) == (400, "messages")
    assert refusal(messages=[{"role": "system", "content": "Hi"}]) == (400, "messages")
    assert statuses(api, bot) == []
