import asyncio
import gzip
import json
from datetime import timedelta
from decimal import Decimal
from itertools import permutations

import pytest
from sqlmodel import select

from models.spending import LedgerEntry
from rules.permissions import Permission, Role
from services.access.keys import Limits, create_program_key
from services.traces import ingest, wiring
from tests.chatting import make_bot
from tests.shop import instructions_of
from tests.web.otlp.sending import agent, chat, export_of, post, rate, runs_of, said, send, span
from tests.web.serving import new_key
from web.otlp import decoding

ASKS = {"type": "tool_call", "id": "c1", "name": "order", "arguments": {"number": 7}}
USAGE = {
    "gen_ai.request.model": "scripted",
    "gen_ai.usage.input_tokens": 100,
    "gen_ai.usage.output_tokens": 10,
}


def tool_trace(trace):
    asked = [said("system", "Be brief."), said("user", "Where is it?")]
    calling = {"role": "assistant", "parts": [ASKS]}
    result = {
        "role": "tool",
        "parts": [{"type": "tool_call_response", "id": "c1", "result": "out"}],
    }
    first = {"gen_ai.input.messages": asked, "gen_ai.output.messages": [calling]}
    second = {"gen_ai.input.messages": [*asked, calling, result]}
    tool = {"gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": "order"}
    return [
        span(1, None, agent("bot") | USAGE, trace),
        span(2, 1, chat() | first | USAGE, trace),
        span(3, 1, tool | {"gen_ai.tool.call.id": "c1"}, trace),
        span(4, 1, chat(answer="On its way.") | second | USAGE, trace),
    ]


def recorder(api, agent_id):
    with api.store.writing(api.caller) as tx:
        limits = Limits([Permission.RUNS_RECORD], agent_id)
        return create_program_key(tx, "app", Role.MEMBER, limits)[1]


def booked(api, column=LedgerEntry.amount):
    with api.store.reading(None) as tx:
        return sum(tx.db.exec(select(column)))


def test_spans_make_the_same_run_in_every_order_and_when_sent_twice(api, live, bot):
    orders = list(permutations(range(4)))
    traces = [tool_trace(f"{number:032x}") for number in range(1, len(orders) + 1)]
    for step in (0, 1, 1, 2, 3, 0):
        batch = [trace[order[step]] for trace, order in zip(traces, orders, strict=True)]
        assert send(live, *batch, service="other") == {}

    found = api.node(bot.id, "Agent", "runs(first: 50) { nodes { id } }")["runs"]["nodes"]
    first, *others = runs_of(api)
    assert len(found) == 24
    assert all(run == first for run in others)
    assert (first["input"], first["output"]) == ("Where is it?", "On its way.")
    assert first["toolCalls"] == [
        {"name": "order", "arguments": {"number": 7}, "result": "out", "outcome": "EXECUTED"}
    ]
    assert (first["inputTokens"], first["outputTokens"]) == (200, 20)
    assert (booked(api), booked(api, LedgerEntry.calls)) == (24 * 220_000, 24)


def test_older_instrumentation_is_read(api, live, bot):
    turns = [("system", "Be brief."), ("user", "Hi"), ("assistant", "Hello"), ("user", "Open?")]
    attributes = {
        f"gen_ai.prompt.{number + 7}.{key}": value
        for number, turn in enumerate(turns)
        for key, value in zip(("role", "content"), turn, strict=True)
    }
    attributes |= {
        "gen_ai.completion.0.content": '{"open": true}',
        "gen_ai.completion.0.tool_calls.0.name": "hours",
        "gen_ai.completion.0.tool_calls.0.arguments": '{"day": 1e999',
        "gen_ai.usage.prompt_tokens": 12,
        "gen_ai.usage.completion_tokens": 3,
        "user.id": "ada",
        "session.id": "s1",
        "redraft.version": 1,
    }
    send(live, span(1, None, attributes))

    (run,) = runs_of(api)
    assert (run["input"], run["output"]) == ("Open?", '{"open": true}')
    assert [turn["content"] for turn in run["history"]] == ["Hi", "Hello"]
    assert (run["inputTokens"], run["outputTokens"]) == (12, 3)
    assert (run["user"], run["conversation"], run["version"]) == ("ada", "s1", 1)
    assert run["toolCalls"][0]["arguments"] == {"input": '{"day": 1e999'}


def test_a_tool_result_may_be_called_response_and_odd_text_is_stored(api, live, bot):
    result = {"type": "tool_call_response", "id": "c1", "response": {"late": True}}
    messages = [
        said("user", "a\x00b\ud800"),
        {"role": "assistant", "parts": [ASKS | {"arguments": '{"n": 1e999}'}]},
        {"role": "user", "parts": [result]},
    ]
    odd = {"gen_ai.input.messages": json.dumps(messages), "user.id": "\udc00"}
    send(live, span(1, None, chat() | odd))

    (run,) = runs_of(api)
    assert run["input"] == "a␀b�"
    assert run["toolCalls"][0]["result"] == '{"late": true}'
    json.dumps(run, allow_nan=False)


def test_a_nul_in_protobuf_is_replaced_since_postgresql_cannot_search_json_that_has_one():
    message = decoding.traces.ExportTraceServiceRequest()
    spans = message.resource_spans.add().scope_spans.add().spans
    sent = spans.add(trace_id=b"t" * 16, span_id=b"s" * 8)
    sent.attributes.add(key="user.id").value.string_value = "a\x00"

    (read,) = decoding.read_export("traces", message.SerializeToString(), False, False).spans

    assert read.labels == {"user": "a\u2400"}


def test_arguments_too_deep_to_store_stay_text(api, live, bot):
    deep = '{"a":' * 199 + "1" + "}" * 199
    tool = {"gen_ai.operation.name": "execute_tool", "gen_ai.tool.call.arguments": deep}
    send(live, span(1, None, chat()), span(2, 1, tool))
    assert runs_of(api)[0]["toolCalls"][0]["arguments"] == {"input": deep}


@pytest.mark.parametrize("written", ["cache_creation", "cache_write"])
def test_cached_tokens_are_part_of_the_input_and_priced_once(api, live, bot, written):
    usage = {
        "gen_ai.provider.name": "anthropic",
        "gen_ai.request.model": "claude-haiku-4-5",
        "gen_ai.usage.input_tokens": 130_000,
        "gen_ai.usage.cache_read.input_tokens": 120_000,
        f"gen_ai.usage.{written}.input_tokens": 9_000,
    }
    send(live, span(1, None, chat() | usage))

    (run,) = runs_of(api)
    assert run["inputTokens"] == 130_000
    assert Decimal(run["costUsd"]) == Decimal("0.001") + Decimal("0.012") + Decimal("0.01125")


def test_a_chain_gives_question_and_answer_and_a_retriever_passages(api, live, bot):
    kind, document = "openinference.span.kind", "retrieval.documents.0.document"
    chain = {kind: "CHAIN", "input.value": '{"question": "Open?"}', "output.value": "At nine."}
    found = {kind: "RETRIEVER", f"{document}.id": "hours.md", f"{document}.content": "9 to 5"}
    send(live, span(1, None, chain), span(2, 1, found), span(3, 1, chat("Context: … Open?")))

    (run,) = runs_of(api)
    assert (run["input"], run["output"]) == ("Open?", "At nine.")
    assert run["passages"] == [{"document": "hours.md", "text": "9 to 5"}]


def test_an_error_fails_the_run_unless_a_retry_answered(api, live, bot):
    failed = {"status": {"code": 2, "message": "overloaded"}}
    send(live, span(1, None, {}), span(2, 1, chat(answer=""), **failed))
    assert runs_of(api, fields="status error") == [{"status": "FAILED", "error": "overloaded"}]

    send(live, span(3, 1, chat()))
    assert runs_of(api, fields="status error") == [{"status": "COMPLETED", "error": None}]


def test_a_missing_parent_is_waited_for_and_may_still_come(api, live, bot, monkeypatch):
    monkeypatch.setattr(ingest, "PATIENCE", timedelta(0))
    send(live, span(3, 1, agent("bot")), span(4, 3, chat("Part one") | USAGE))
    send(live, span(5, 1, agent("bot")), span(6, 5, chat("Part two") | USAGE))
    assert runs_of(api) == []

    asyncio.run(wiring.tend_traces(api.store))
    assert [run["input"] for run in runs_of(api)] == ["Part two", "Part one"]

    send(live, span(1, None, chat("All of it") | agent("lead")))
    assert runs_of(api) == []
    assert runs_of(api, "lead", "input inputTokens") == [{"input": "All of it", "inputTokens": 200}]
    assert (booked(api), booked(api, LedgerEntry.calls)) == (220_000, 1)


def test_a_parent_in_another_process_is_not_waited_for(api, live, bot):
    send(live, span(2, 1, chat(), flags=0x301))
    assert len(runs_of(api)) == 1


def test_a_forgotten_trace_is_not_cut_down_by_a_part_that_comes_again(api, live, bot, monkeypatch):
    trace = tool_trace("cd" * 16)
    send(live, *trace)
    before = runs_of(api)
    monkeypatch.setattr(wiring, "KEPT_FOR", timedelta(0))
    asyncio.run(wiring.tend_traces(api.store))
    send(live, *trace[:2], span(9, 1, chat("Another"), "cd" * 16))
    assert runs_of(api) == before


def test_a_rating_may_come_first_and_the_latest_holds(api, live, bot):
    assert rate(live, "thumbs_down", "Too short.", at=2) == {}
    send(live, span(1, None, chat() | {"gen_ai.response.id": "r1"}))
    rate(live, "up", at=1)
    assert runs_of(api)[0]["ratings"] == [{"thumb": "DOWN", "comment": "Too short."}]

    rate(live, "up", trace="", at=3, **{"gen_ai.response.id": "r1"})
    assert runs_of(api)[0]["ratings"] == [{"thumb": "UP", "comment": None}]


def test_a_response_id_that_comes_again_leaves_a_rating_with_its_own_run(api, live, bot):
    reused = {"gen_ai.response.id": "chatcmpl-7"}
    send(live, span(1, None, chat("First") | reused, "a1" * 16))
    rate(live, "down", trace="", **reused)
    send(live, span(2, None, chat("Second") | reused, "b2" * 16))
    send(live, span(3, None, chat("Third") | reused, "c3" * 16))
    rate(live, "up", trace="b2" * 16, **reused)

    assert runs_of(api, fields="input ratings { thumb }") == [
        {"input": "Third", "ratings": []},
        {"input": "Second", "ratings": [{"thumb": "UP"}]},
        {"input": "First", "ratings": [{"thumb": "DOWN"}]},
    ]


def test_a_number_is_a_thumb_only_under_a_name_that_says_which_way(api, live, bot):
    send(live, span(1, None, chat()))
    for name, value in (("toxicity", 1.0), ("user_rating", 4.0), ("user_feedback", 0.0)):
        score = {"gen_ai.evaluation.name": name, "gen_ai.evaluation.score.value": value}
        rejected = rate(live, "", **score).get("partialSuccess", {}).get("rejectedLogRecords")
        assert rejected == (None if name == "user_feedback" else "1")
    assert runs_of(api)[0]["ratings"] == [{"thumb": "DOWN", "comment": None}]


def test_an_unknown_name_creates_an_agent_with_the_system_text(api, live):
    model = {"gen_ai.provider.name": "openai", "gen_ai.request.model": "gpt-5-mini"}
    send(live, span(1, None, chat() | model | agent("Help desk")))
    send(live, span(2, 1, chat() | {"gen_ai.system_instructions": "Be kind."}))
    send(
        live,
        span(1, None, chat() | {"gen_ai.system_instructions": "Be rude."}, "cd" * 16),
        service="Help desk",
    )

    created = api.query('{ agent(name: "Help-desk") { id } }')["agent"]["id"]
    assert instructions_of(api, created) == "Be kind."
    assert len(runs_of(api, "Help-desk")) == 2


def test_a_narrowed_key_reaches_its_own_agent_alone(api, live, bot, model_server):
    key = recorder(api, make_bot(api, model_server, "other").id)
    send(live, span(1, None, chat("Private")))

    refused = send(live, span(2, None, chat("Planted")), key=key)["partialSuccess"]
    unknown = send(live, span(2, None, chat()), key=key, service="new")["partialSuccess"]
    rate(live, "down", key=key)

    assert refused["rejectedSpans"] == "1"
    assert refused["errorMessage"].replace("bot", "new") == unknown["errorMessage"]
    assert runs_of(api, fields="input ratings { thumb }") == [{"input": "Private", "ratings": []}]
    assert send(live, span(2, None, chat()), key=key, service="other") == {}
    assert runs_of(api, "other", "input") == [{"input": "Hello"}]


def test_good_spans_are_kept_beside_bad_ones(api, live, bot):
    silent = span(1, None, {"gen_ai.operation.name": "chat"}, "cd" * 16)
    told = send(live, span(1, None, chat()), span(1, None, chat(), "00"), silent)["partialSuccess"]
    assert told["rejectedSpans"] == "1"
    assert "capture message content" in told["errorMessage"]
    assert len(runs_of(api)) == 1


def test_refusals_have_the_statuses_of_otlp(api, live, monkeypatch):
    monkeypatch.setattr(decoding, "MAX_BODY", 2**20)
    monkeypatch.setattr(decoding, "MAX_ITEMS", 1)
    one, url = export_of(span(1, None, {})), f"http://127.0.0.1:{live.port}/v1/traces"

    def status(body, media="application/x-protobuf", encoding="identity"):
        headers = {"content-type": media, "content-encoding": encoding}
        return live.http.post(url, content=body, headers=headers).status_code

    assert post(live, "traces", one, "wrong").json()["code"] == 16
    assert post(live, "traces", one, new_key(api, "viewer")).status_code == 403
    assert post(live, "traces", export_of(span(1, None, {}), span(2, 1, {}))).status_code == 413
    for broken in ([], {"resourceSpans": 3}, export_of(span(1, None, {}, "not hex"))):
        assert post(live, "traces", broken).status_code == 400
    assert status(b"") == 200
    assert status(b"\xff\xff") == status(b"plain", encoding="gzip") == 400
    assert status(b"[" * 100_000, "application/json") == 400
    assert status(gzip.compress(bytes(2**21)), encoding="gzip") == 413
    assert status(b"", "text/plain") == status(b"", encoding="br") == 415
