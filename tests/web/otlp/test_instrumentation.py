"""The real exporters, behind the real instrumentation."""

import asyncio

import pytest

from tests.chatting import calling
from tests.shop import COMMENT, CURRENT, INSTRUCTIONS, STALE, improve, script
from tests.web.otlp.sending import runs_of


def exporting(live, signal):
    from opentelemetry.exporter.otlp.proto.http import Compression

    return {
        "endpoint": f"http://127.0.0.1:{live.port}/v1/{signal}",
        "headers": {"authorization": f"Bearer {live.key}"},
        "compression": Compression.Gzip,
    }


@pytest.fixture
def tracing(live):
    from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
    from opentelemetry.sdk.resources import Resource
    from opentelemetry.sdk.trace import TracerProvider
    from opentelemetry.sdk.trace.export import SimpleSpanProcessor

    provider = TracerProvider(resource=Resource({"service.name": "bot"}))
    provider.add_span_processor(SimpleSpanProcessor(OTLPSpanExporter(**exporting(live, "traces"))))
    yield provider
    provider.shutdown()


def order_status(order: str) -> str:
    return f"{order} has shipped"


def ask_pydantic_ai(tracing, server, question, instructions):
    from openai import AsyncOpenAI
    from pydantic_ai import Agent
    from pydantic_ai.capabilities import Instrumentation
    from pydantic_ai.models.instrumented import InstrumentationSettings
    from pydantic_ai.models.openai import OpenAIChatModel
    from pydantic_ai.providers.openai import OpenAIProvider

    async def ask():
        async with AsyncOpenAI(base_url=server.url, api_key="none") as client:
            model = OpenAIChatModel("scripted", provider=OpenAIProvider(openai_client=client))
            traced = Instrumentation(InstrumentationSettings(tracer_provider=tracing))
            options = {"instructions": instructions, "tools": [order_status]}
            await Agent(model, name="shop", capabilities=[traced], **options).run(question)

    asyncio.run(ask())


def assert_looked_up(run):
    assert (run["input"], run["output"]) == ("Where is A1?", "A1 has shipped")
    assert run["toolCalls"] == [
        {
            "name": "order_status",
            "arguments": {"order": "A1"},
            "result": "A1 has shipped",
            "outcome": "EXECUTED",
        }
    ]
    assert run["inputTokens"] > 0
    assert float(run["costUsd"]) == (run["inputTokens"] + run["outputTokens"]) / 10**6


def test_pydantic_ai_makes_a_run_with_its_tool_calls(api, bot, tracing, model_server):
    model_server.script = calling(("order_status", {"order": "A1"}))
    ask_pydantic_ai(tracing, model_server, "Where is A1?", "Be brief.")
    (run,) = runs_of(api, "shop")
    assert_looked_up(run)


def test_openinference_makes_one_run_of_a_tool_loop(api, bot, tracing, model_server):
    from openai import OpenAI
    from openinference.instrumentation.openai import OpenAIInstrumentor

    model_server.script = calling(("order_status", {"order": "A1"}))
    messages = [{"role": "user", "content": [{"type": "text", "text": "Where is A1?"}]}]
    OpenAIInstrumentor().instrument(tracer_provider=tracing)
    try:
        client = OpenAI(base_url=model_server.url, api_key="none")
        with client, tracing.get_tracer("app").start_as_current_span("request"):
            reply = client.chat.completions.create(model="scripted", messages=messages)
            asked = reply.choices[0].message
            result = {"tool_call_id": asked.tool_calls[0].id, "content": order_status("A1")}
            messages += [asked.to_dict(), {"role": "tool", **result}]
            client.chat.completions.create(model="scripted", messages=messages)
    finally:
        OpenAIInstrumentor().uninstrument()
    (run,) = runs_of(api)
    assert_looked_up(run)


def test_a_rated_trace_leads_to_a_suggestion_that_quotes_it(api, live, bot, tracing, model_server):
    from opentelemetry.exporter.otlp.proto.http.log_exporter import OTLPLogExporter
    from opentelemetry.sdk.logs import LoggerProvider
    from opentelemetry.sdk.logs.export import SimpleLogRecordProcessor

    model_server.script = script()
    logs = LoggerProvider()
    logs.add_log_record_processor(
        SimpleLogRecordProcessor(OTLPLogExporter(**exporting(live, "logs")))
    )
    with tracing.get_tracer("app").start_as_current_span("request"):
        ask_pydantic_ai(tracing, model_server, "Can I return this?", INSTRUCTIONS)
        logs.get_logger("app").emit(
            event_name="gen_ai.evaluation.result",
            attributes={
                "gen_ai.evaluation.name": "user_feedback",
                "gen_ai.evaluation.score.label": "down",
                "gen_ai.evaluation.explanation": COMMENT,
            },
        )
    logs.shutdown()

    shop = api.query('{ agent(name: "shop") { id } }')["agent"]["id"]
    (suggestion,) = improve(api, shop, check=False)["suggestions"]
    assert (suggestion["passage"], suggestion["replacement"]) == (STALE, CURRENT)
    assert {quote["run"]["input"] for quote in suggestion["quotes"]} == {"Can I return this?"}
    assert COMMENT in [quote["text"] for quote in suggestion["quotes"]]
