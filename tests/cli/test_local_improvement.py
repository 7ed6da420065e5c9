import pytest

from llm.local import DEFAULT_MODEL
from llm.messages import Connection, Request, ToolDefinition, Turn
from rules.spec import ModelSettings
from tests import shop
from tests.llm.calling import ask

PROJECT = f"""
models:
  main: {{provider: local, model: {DEFAULT_MODEL}}}
agents:
  shop:
    model: main
    model_settings: {{temperature: 0, max_tokens: 30}}
    instructions: |
      You answer questions about our shop in one short sentence.
      Returns are accepted for 14 days.
      We ship to Canada.
    runs: conversations.jsonl
datasets:
  questions: {{agent: shop, cases: cases.jsonl}}
"""
COMPLAINT = {
    "input": "How long do I have to send something back?",
    "output": "Returns are accepted for 14 days.",
    "rating": "down",
    "comment": "Wrong, returns are accepted for 30 days now.",
}


@pytest.mark.local_model
def test_a_real_model_corrects_a_stale_fact(redraft):
    cases = [
        {
            "input": f"How many days do I have to return a {good}?",
            "contains": "30",
            "split": "held_out",
        }
        for good in shop.GOODS[:6]
    ]
    (redraft.cwd / "redraft.yaml").write_text(PROJECT)
    (redraft.cwd / "conversations.jsonl").write_text(shop.jsonl([COMPLAINT]))
    (redraft.cwd / "cases.jsonl").write_text(shop.jsonl(cases))
    redraft("apply", "--publish")

    result = redraft.json("improve", "shop", "--yes")

    assert "30" in result["suggestions"][0]["replacement"]
    assert result["suggestions"][0]["quotes"]
    assert result["comparison"]["verdict"] == "BETTER"


@pytest.mark.local_model
def test_the_default_model_calls_a_tool():
    number = {"type": "object", "properties": {"number": {"type": "integer"}}}
    tool = ToolDefinition("find_order", "Look up an order's status.", number)
    question, settings = Turn("user", "Where is order 77?"), ModelSettings(temperature=0)

    reply = ask(
        Connection("local", DEFAULT_MODEL), Request("", (question,), settings, tools=(tool,))
    )

    assert [call.name for call in reply.tool_requests] == ["find_order"]
