import asyncio
import os
import subprocess
import sys
from dataclasses import replace

import pytest

from llm import local
from llm.call import call, client_for, known_provider, warm
from llm.messages import Connection, Failure, ProviderError, Turn, Usage
from llm.providers import PROVIDERS
from llm.providers.client import Client
from tests.llm.calling import KEY, SCHEMA, WEATHER, ask, connection, failure, request, run
from tests.scripted.server import Fail, Hang, Say, question_of, system_of


def test_a_chat_server_gets_the_conversation_and_its_token_limit(model_server):
    model_server.script = lambda body: Say("Hi.", usage=(130_000, 7, 129_000))
    later = Turn("assistant", "Yes?"), Turn("user", "Anyone?")
    reply = ask(connection(model_server), request(*later, max_tokens=50, temperature=0))
    [body] = model_server.requests
    assert (reply.text, reply.usage) == ("Hi.", Usage(130_000, 7, 129_000))
    assert [message["role"] for message in body["messages"]][1:] == ["user", "assistant", "user"]
    assert (system_of(body), question_of(body)) == ("Be brief.", "Anyone?")
    assert (body["max_tokens"], body["temperature"]) == (50, 0)
    assert model_server.headers[0]["authorization"] == f"Bearer {KEY}"


@pytest.mark.parametrize(
    ("provider", "name"), [("ollama", "max_tokens"), ("vllm", "max_completion_tokens")]
)
def test_self_hosted_providers_get_a_limit_that_they_read(model_server, provider, name):
    ask(connection(model_server, provider, key=None), request(max_tokens=50, schema=SCHEMA))
    assert model_server.requests[0][name] == 50
    assert model_server.requests[0]["response_format"]["type"] == "json_schema"


def test_streamed_pieces_add_up_to_the_reply(model_server):
    model_server.script = lambda body: Say("One two three.", usage=(5, 3))
    pieces = []
    reply = ask(connection(model_server), on_text=pieces.append)
    assert pieces == ["One ", "two ", "three."]
    assert (reply.text, reply.usage) == ("One two three.", Usage(5, 3))


def test_an_error_of_the_listener_is_not_blamed_on_the_provider(model_server):
    with pytest.raises(ZeroDivisionError):
        ask(connection(model_server), on_text=lambda text: 1 / 0)


@pytest.mark.parametrize("on_text", [None, len])
@pytest.mark.parametrize("arguments", ['{"city": "Oslo"}', '{"city": '])
def test_tool_calls_come_as_written_and_go_back_with_results(model_server, on_text, arguments):
    model_server.script = lambda body: Say(None, [("weather", arguments)])
    reply = ask(connection(model_server), request(tools=(WEATHER,)), on_text)
    [asked] = reply.tool_requests
    assert (asked.name, asked.arguments) == ("weather", arguments)
    ask(connection(model_server), request(reply.as_turn(), Turn("tool", "Rain", answers=asked)))
    *_, assistant, result = model_server.requests[1]["messages"]
    assert assistant["tool_calls"][0]["id"] == result["tool_call_id"] == asked.id
    assert result["content"] == "Rain"


def test_structured_output_loses_a_code_fence(model_server):
    model_server.script = lambda body: '```json\n{"city": "Oslo"}\n```'
    assert ask(connection(model_server), request(schema=SCHEMA)).text == '{"city": "Oslo"}'


@pytest.mark.parametrize("on_text", [None, len])
def test_reply_text_is_storable(model_server, on_text):
    model_server.script = lambda body: "a\x00b\ud800"
    assert ask(connection(model_server), on_text=on_text).text == "a\u2400b\ufffd"


def test_a_reply_that_ends_inside_its_reasoning_is_cut_off_and_empty(model_server):
    model_server.script = lambda body: Say(None, finish_reason="length")
    reply = ask(connection(model_server))
    assert (reply.cut_off, reply.text) == (True, "")


def test_missing_usage_is_not_zero_usage(model_server):
    model_server.script = lambda body: Say("Hi.", usage=False)
    assert ask(connection(model_server)).usage is None


def test_hundreds_of_calls_are_in_flight_together(model_server):
    everyone = asyncio.Barrier(300)

    async def script(body):
        await everyone.wait()

    async def many():
        calls = (call(connection(model_server), request(timeout=30)) for _ in range(300))
        return await asyncio.gather(*calls)

    model_server.script = script
    assert {reply.text for reply in run(many())} == {"OK"}


def test_a_hanging_call_times_out_while_another_goes_on(model_server):
    model_server.script = lambda body: Hang() if body["max_tokens"] == 1 else "Fine."

    async def both():
        asked = request(max_tokens=1, timeout=0.1), request()
        calls = (call(connection(model_server), one) for one in asked)
        return await asyncio.gather(*calls, return_exceptions=True)

    hung, answered = run(both())
    assert (hung.failure, answered.text) == (Failure.UNKNOWN_OUTCOME, "Fine.")


@pytest.mark.parametrize("name", ["temperature", "max_tokens"])
def test_a_setting_that_the_server_rejects_is_left_out_of_the_next_attempt(model_server, name):
    refusal = {"error": {"message": "No.", "param": name, "code": "unsupported_parameter"}}
    model_server.script = lambda body: Fail(400, refusal) if name in body else None

    async def twice():
        arguments = connection(model_server), request(temperature=0, max_tokens=9)
        with pytest.raises(ProviderError) as raised:
            await call(*arguments)
        return raised.value, await call(*arguments)

    error, reply = run(twice())
    body = model_server.requests[1]
    assert (error.failure, error.retry_after, reply.text) == (Failure.UNAVAILABLE, 0, "OK")
    assert body.get("max_tokens", body.get("max_completion_tokens")) == 9


@pytest.mark.parametrize("provider", ["openai", "openai-responses", "anthropic", "google", "vllm"])
def test_nothing_from_the_environment_is_sent(model_server, monkeypatch, provider):
    for prefix in ("OPENAI", "ANTHROPIC", "GOOGLE", "GEMINI", "VLLM"):
        for name in ("API_KEY", "AUTH_TOKEN", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
            monkeypatch.setenv(f"{prefix}_{name}", "ambient")
        monkeypatch.setenv(f"{prefix}_CUSTOM_HEADERS", "X-Secret: ambient")
    model_server.script = lambda body: Fail(401)
    failure(connection(model_server, provider, key=None))
    assert "ambient" not in f"{model_server.headers[0]} {model_server.paths[0]}"
    assert os.environ["OPENAI_CUSTOM_HEADERS"] == "X-Secret: ambient"


@pytest.mark.parametrize(
    ("provider", "variable", "host"),
    [
        ("openai", "OPENAI_BASE_URL", "api.openai.com"),
        ("anthropic", "ANTHROPIC_BASE_URL", "api.anthropic.com"),
        ("google", "GOOGLE_GEMINI_BASE_URL", "generativelanguage.googleapis.com"),
        ("heroku", "HEROKU_INFERENCE_URL", "us.inference.heroku.com"),
    ],
)
def test_the_environment_cannot_move_a_provider(monkeypatch, provider, variable, host):
    monkeypatch.setenv(variable, "https://elsewhere.invalid")
    client = Client(Connection(provider, "small", api_key=KEY))
    assert client.model.base_url.startswith(f"https://{host}")


@pytest.mark.parametrize("provider", sorted(PROVIDERS - {"local"}))
def test_every_provider_makes_one_guarded_attempt_with_its_own_key(model_server, provider):
    model_server.script = lambda body: Fail(500)
    model = {"openrouter": "maker/small", "bedrock-mantle": "openai.gpt-oss-20b"}.get(provider)
    trusted = connection(model_server, provider, model or "small")
    assert failure(trusted).failure == Failure.UNAVAILABLE
    by_name = trusted.base_url.replace("127.0.0.1", "localhost")
    barred = failure(replace(trusted, base_url=by_name, private_network=False))
    assert (barred.failure, "loopback" in barred.message) == (Failure.FATAL, True)
    [headers] = model_server.headers
    assert KEY in str(headers)


def test_the_local_provider_is_a_chat_server_with_its_own_address_and_key(
    model_server, monkeypatch
):
    monkeypatch.setattr(local, "base_url", lambda model: model_server.url)
    ask(Connection("local", "maker/small"), request(schema=SCHEMA))
    assert model_server.headers[0]["authorization"] == f"Bearer {local.api_key()}"
    assert model_server.requests[0]["response_format"]["json_schema"]["schema"] == SCHEMA


def test_an_unknown_provider_is_fatal_and_the_known_ones_are_named():
    error = failure(Connection("opnai", "small"))
    assert (known_provider("opnai"), known_provider("openai")) == (False, True)
    assert error.failure == Failure.FATAL
    assert "anthropic" in error.message


def test_a_hosted_provider_without_a_key_cannot_be_opened():
    with pytest.raises(ProviderError, match="API key"):
        Client(Connection("anthropic", "small"))


def test_a_missing_package_is_fatal_and_named(model_server, monkeypatch):
    monkeypatch.setitem(sys.modules, "anthropic", None)
    monkeypatch.delitem(sys.modules, "pydantic_ai.providers.anthropic", raising=False)
    error = failure(connection(model_server, "anthropic"))
    assert error.failure == Failure.FATAL
    assert "pydantic-ai-slim[anthropic]" in error.message


def test_warming_sends_nothing(model_server):
    warm(connection(model_server))
    assert model_server.requests == []


def test_importing_loads_no_provider_library():
    code = "import sys, llm.call, llm.prices; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"pydantic_ai", "openai", "aiohttp", "genai_prices"} & set(loaded)


@pytest.mark.parametrize("streamed", [False, True])
def test_a_chat_servers_thinking_is_no_part_of_the_answer(model_server, streamed):
    model_server.script = lambda body: "<think>Let me see.</think>\nIt is so."
    pieces = []
    reply = ask(connection(model_server), on_text=pieces.append if streamed else None)
    assert (reply.text, "".join(pieces)) == ("It is so.", "It is so." * streamed)


@pytest.mark.parametrize("streamed", [False, True])
def test_an_answer_loses_its_opening_line_breaks_and_keeps_its_indentation(model_server, streamed):
    model_server.script, pieces = lambda body: "\n \n  It is\nso.", []
    reply = ask(connection(model_server), on_text=pieces.append if streamed else None)
    assert (reply.text, "".join(pieces)) == ("  It is\nso.", "  It is\nso." * streamed)


def test_a_loop_that_ends_closes_its_connections(model_server):
    async def used():
        await call(connection(model_server), request())
        return await client_for(connection(model_server))

    assert asyncio.run(used()).http.is_closed


def test_a_refused_or_missing_key_says_how_to_give_one(model_server):
    model_server.script = lambda body: Fail(401, {"error": {"message": "Incorrect key"}})
    refused, missing = failure(connection(model_server)), failure(Connection("openai", "small"))
    assert "Incorrect key. Set the variable" in refused.message
    assert "no API key. Set the variable" in missing.message
