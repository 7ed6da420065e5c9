import asyncio
import json
from datetime import timedelta
from itertools import permutations

from services.traces import ingest, wiring
from tests.web.otlp.sending import TRACE, chat, pairs, post, runs_of, send, span, typed

SILENT = {"gen_ai.operation.name": "chat", "gen_ai.usage.input_tokens": 12}
DETAILS = "gen_ai.client.inference.operation.details"
CALL = {"id": "c1", "type": "function", "function": {"name": "hours", "arguments": '{"day": 1}'}}
TALK = [
    ("gen_ai.system.message", {"content": "Be brief."}),
    ("gen_ai.user.message", {"content": "Open?"}),
    ("gen_ai.assistant.message", {"content": "When?"}),
    ("gen_ai.user.message", {"content": "Open?"}),
    ("gen_ai.assistant.message", {"tool_calls": [CALL]}),
    ("gen_ai.tool.message", {"id": "c1", "content": "9 to 5"}),
    ("gen_ai.choice", {"index": 0, "message": {"content": "At nine."}}),
]
FIELDS = "input output history { content } toolCalls { name arguments result } inputTokens"
RUN = {
    "input": "Open?",
    "output": "At nine.",
    "history": [{"content": "Open?"}, {"content": "When?"}],
    "toolCalls": [{"name": "hours", "arguments": {"day": 1}, "result": "9 to 5"}],
    "inputTokens": 12,
}


def record(name, at, trace=TRACE, **more):
    ids = {"traceId": trace, "spanId": f"{1:016x}"}
    return {"eventName": name, "timeUnixNano": str(1_760_000_001 * 10**9 + at), **ids, **more}


def log(live, *records):
    resource = {"attributes": pairs({"service.name": "bot"})}
    document = {"resourceLogs": [{"resource": resource, "scopeLogs": [{"logRecords": records}]}]}
    return post(live, "logs", document).json()


def test_logged_messages_make_the_same_run_in_every_order_and_when_sent_twice(api, live, bot):
    for number, order in enumerate(permutations(range(3)), 1):
        trace = f"{number:032x}"
        logs = [
            record(name, at // 2, trace, body=typed(body)) for at, (name, body) in enumerate(TALK)
        ]
        for step in order:
            if step:
                log(live, *(logs[:2], logs[2:])[step - 1])
            else:
                send(live, span(1, None, SILENT, trace))
        assert log(live, *logs) == {}

    assert runs_of(api, fields=FIELDS) == [RUN] * 6


def test_messages_may_be_events_of_their_span(api, live, bot):
    events = [
        {"name": name, "attributes": pairs({"gen_ai.event.content": json.dumps(body)})}
        for name, body in TALK
    ]
    assert send(live, span(1, None, SILENT, events=events)) == {}
    assert runs_of(api, fields=FIELDS) == [RUN]


def test_a_calls_details_make_a_run_even_if_its_span_comes_late(api, live, bot, monkeypatch):
    monkeypatch.setattr(ingest, "PATIENCE", timedelta(0))
    log(live, record(DETAILS, 0, attributes=pairs(chat() | {"gen_ai.usage.input_tokens": 9})))
    asyncio.run(wiring.tend_traces(api.store))
    alone = runs_of(api, fields="input output inputTokens")

    send(live, span(1, None, SILENT))

    assert alone == [{"input": "Hello", "output": "Hi", "inputTokens": 9}]
    assert runs_of(api, fields="input inputTokens") == [{"input": "Hello", "inputTokens": 12}]


def test_a_message_outside_any_span_is_rejected_with_the_reason(live, bot):
    told = log(live, record("gen_ai.user.message", 0, trace=""))["partialSuccess"]
    assert (told["rejectedLogRecords"], "context" in told["errorMessage"]) == ("1", True)
