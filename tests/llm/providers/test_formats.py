"""What each provider's own API receives, and how its replies are read."""

import json
from dataclasses import replace

import pytest

from llm.messages import Failure, Turn, Usage
from tests.llm.calling import KEY, SCHEMA, WEATHER, ask, connection, failure, request
from tests.scripted.server import Raw, Say

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

OSLO = {"city": "Oslo"}


def openai(server):
    return connection(server, "openai-responses", "gpt-5-mini")


def anthropic(server):
    plain = connection(server, "anthropic", "claude-sonnet-4-5")
    return replace(plain, base_url=server.url.removesuffix("/v1"))


def google(server):
    return replace(anthropic(server), provider="google", model="gemini-3-flash-preview")


def openai_reply(*output, **fields):
    usage = {
        "input_tokens": 130,
        "input_tokens_details": {"cached_tokens": 100},
        "output_tokens": 20,
        "output_tokens_details": {"reasoning_tokens": 15},
        "total_tokens": 150,
    }
    head = {"id": "resp_1", "object": "response", "created_at": 1, "model": "gpt-5-mini"}
    return Raw(head | {"status": "completed", "output": output, "usage": usage} | fields)


def openai_message(part):
    return {"type": "message", "id": "msg_1", "role": "assistant", "content": [part]}


def anthropic_reply(*content, stop_reason="end_turn"):
    usage = {
        "input_tokens": 25,
        "cache_read_input_tokens": 100,
        "cache_creation_input_tokens": 5,
        "output_tokens": 20,
    }
    head = {"id": "msg_1", "type": "message", "role": "assistant", "model": "claude-sonnet-4-5"}
    return Raw(head | {"content": content, "stop_reason": stop_reason, "usage": usage})


def google_reply(*parts, finish="STOP"):
    usage = {
        "promptTokenCount": 130,
        "cachedContentTokenCount": 100,
        "candidatesTokenCount": 5,
        "thoughtsTokenCount": 15,
    }
    candidate = {"content": {"role": "model", "parts": parts}, "finishReason": finish}
    return Raw({"candidates": [candidate], "usageMetadata": usage, "modelVersion": "gemini"})


def structured(server, connection, reply):
    server.script = lambda body: reply
    answer = ask(connection, request(schema=SCHEMA, max_tokens=50, temperature=0.5))
    assert json.loads(answer.text) == OSLO
    return server.requests[0], answer.usage


def second_step(server, connection, reply):
    """The request that carries the tool's result."""
    server.script = lambda body: reply
    first = ask(connection, request(tools=(WEATHER,)))
    [asked] = first.tool_requests
    assert (asked.name, json.loads(asked.arguments)) == ("weather", OSLO)
    ask(connection, request(first.as_turn(), Turn("tool", "Rain", answers=asked), tools=(WEATHER,)))
    return server.requests[1]


def test_openai_gets_a_strict_schema_and_no_temperature_for_a_reasoning_model(model_server):
    text = {"type": "output_text", "text": json.dumps(OSLO), "annotations": []}
    body, usage = structured(model_server, openai(model_server), openai_reply(openai_message(text)))
    assert model_server.paths == ["/v1/responses"]
    assert (body["text"]["format"]["schema"], body["text"]["format"]["strict"]) == (SCHEMA, True)
    assert (body["instructions"], body["max_output_tokens"]) == ("Be brief.", 50)
    assert (body["store"], "temperature" in body) == (False, False)
    assert usage == Usage(130, 20, 100)


def test_openai_gets_its_reasoning_back(model_server):
    reasoning = {"type": "reasoning", "id": "rs_1", "summary": [], "encrypted_content": "sealed"}
    call = {"type": "function_call", "id": "fc_1", "call_id": "call_1", "name": "weather"}
    reply = openai_reply(reasoning, call | {"arguments": json.dumps(OSLO)})
    body = second_step(model_server, openai(model_server), reply)
    _, thought, called, result = body["input"]
    assert (thought["encrypted_content"], called["call_id"]) == ("sealed", "call_1")
    assert (result["call_id"], result["output"]) == ("call_1", "Rain")
    assert "reasoning.encrypted_content" in body["include"]
    assert body["tools"][0]["parameters"] == SCHEMA


def test_openai_chat_gets_its_own_name_for_the_limit(model_server):
    chat = connection(model_server, "openai-chat", "gpt-5-mini")
    body, _ = structured(model_server, chat, Say(json.dumps(OSLO)))
    assert (body["max_completion_tokens"], "temperature" in body) == (50, False)
    assert body["response_format"]["json_schema"]["strict"] is True


def test_openai_chat_gets_tools(model_server):
    chat = connection(model_server, "openai-chat", "gpt-5-mini")
    body = second_step(model_server, chat, Say(None, [("weather", OSLO)]))
    assert body["tools"][0]["function"]["parameters"] == SCHEMA


def test_anthropic_gets_a_schema_and_its_cached_tokens_count_as_input(model_server):
    reply = anthropic_reply({"type": "text", "text": json.dumps(OSLO)})
    body, usage = structured(model_server, anthropic(model_server), reply)
    assert body["output_config"]["format"] == {"type": "json_schema", "schema": SCHEMA}
    assert (body["max_tokens"], model_server.headers[0]["authorization"]) == (50, f"Bearer {KEY}")
    assert usage == Usage(130, 20, 100, 5)


def test_anthropic_gets_its_signed_thinking_back(model_server):
    thinking = {"type": "thinking", "thinking": "Hm.", "signature": "signed"}
    call = {"type": "tool_use", "id": "toolu_1", "name": "weather", "input": OSLO}
    reply = anthropic_reply(thinking, call, stop_reason="tool_use")
    body = second_step(model_server, anthropic(model_server), reply)
    _, assistant, user = body["messages"]
    assert assistant["content"] == [thinking, call]
    assert user["content"][0]["tool_use_id"] == "toolu_1"
    assert body["tools"][0]["input_schema"] == SCHEMA


def test_a_model_without_native_schemas_reads_the_schema_in_its_prompt(model_server):
    old = replace(anthropic(model_server), model="claude-3-haiku-20240307")
    reply = anthropic_reply({"type": "text", "text": json.dumps(OSLO)})
    body, _ = structured(model_server, old, reply)
    assert "city" in str(body["system"])


def test_google_gets_a_schema_and_its_thoughts_count_as_output(model_server):
    reply = google_reply({"text": json.dumps(OSLO)})
    body, usage = structured(model_server, google(model_server), reply)
    assert model_server.paths == ["/v1beta/models/gemini-3-flash-preview:generateContent"]
    assert body["generationConfig"]["responseJsonSchema"].items() >= SCHEMA.items()
    assert body["generationConfig"]["maxOutputTokens"] == 50
    assert usage == Usage(130, 20, 100)


def test_google_gets_its_thought_signature_back(model_server):
    call = {"functionCall": {"name": "weather", "args": OSLO}, "thoughtSignature": "c2lnbmVk"}
    body = second_step(model_server, google(model_server), google_reply(call))
    _, model, user = body["contents"]
    assert model["parts"][0]["thoughtSignature"] == "c2lnbmVk"
    assert "Rain" in user["parts"][0]["functionResponse"]["response"].values()
    assert body["tools"][0]["functionDeclarations"][0]["name"] == "weather"


def test_each_providers_token_limit_is_a_cut_off(model_server):
    reason = {"reason": "max_output_tokens"}
    for provider, reply in [
        (openai, openai_reply(status="incomplete", incomplete_details=reason)),
        (anthropic, anthropic_reply({"type": "text", "text": "Ha"}, stop_reason="max_tokens")),
        (google, google_reply(finish="MAX_TOKENS")),
    ]:
        model_server.script = lambda body, reply=reply: reply
        assert ask(provider(model_server)).cut_off


def test_each_providers_refusal_rejects_the_request(model_server):
    for provider, reply in [
        (openai, openai_reply(openai_message({"type": "refusal", "refusal": "I cannot."}))),
        (anthropic, anthropic_reply(stop_reason="refusal")),
        (google, google_reply(finish="SAFETY")),
        (google, Raw({"promptFeedback": {"blockReason": "PROHIBITED_CONTENT"}})),
    ]:
        model_server.script = lambda body, reply=reply: reply
        assert failure(provider(model_server)).failure == Failure.REJECTED


def streamed(server, connection, *events):
    """The pieces of text and the usage."""
    body = "".join(
        (f"event: {event['type']}\n" if "type" in event else "") + f"data: {json.dumps(event)}\n\n"
        for event in events
    )
    server.script = lambda _: Raw(body, "text/event-stream")
    pieces = []
    return pieces, ask(connection, on_text=pieces.append).usage


def test_openai_streams(model_server):
    delta = {"type": "response.output_text.delta", "item_id": "msg_1", "content_index": 0}
    pieces, usage = streamed(
        model_server,
        openai(model_server),
        {"type": "response.created", "response": openai_reply(status="queued", usage=None).body},
        delta | {"delta": "Hel"},
        delta | {"delta": "lo"},
        {"type": "response.completed", "response": openai_reply().body},
    )
    assert (pieces, usage) == (["Hel", "lo"], Usage(130, 20, 100))


def test_anthropic_streams(model_server):
    delta = {"type": "content_block_delta", "index": 0}
    pieces, usage = streamed(
        model_server,
        anthropic(model_server),
        {"type": "message_start", "message": anthropic_reply(stop_reason=None).body},
        {"type": "content_block_start", "index": 0, "content_block": {"type": "text", "text": ""}},
        delta | {"delta": {"type": "text_delta", "text": "Hel"}},
        delta | {"delta": {"type": "text_delta", "text": "lo"}},
        {"type": "content_block_stop", "index": 0},
        {
            "type": "message_delta",
            "delta": {"stop_reason": "end_turn"},
            "usage": {"output_tokens": 22},
        },
        {"type": "message_stop"},
    )
    assert (pieces, usage) == (["Hel", "lo"], Usage(130, 22, 100, 5))


def test_google_streams(model_server):
    events = google_reply({"text": "Hel"}, finish=None).body, google_reply({"text": "lo"}).body
    pieces, usage = streamed(model_server, google(model_server), *events)
    assert (pieces, usage) == (["Hel", "lo"], Usage(130, 20, 100))
