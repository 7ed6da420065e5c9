"""Whatever a reader is given, it answers records that can be stored, or a refusal."""

import io
import json
import zipfile

import pydantic_core
import pytest
from ruamel.yaml import YAML

from cli.project.load import load_project
from rules.documents.passages import split
from rules.documents.upload import read_upload
from rules.files.cases import read_cases, write_cases
from rules.files.runs import read_runs
from tests.fuzz.damage import assert_no_crash, flipped, reshaped, scrambled
from tests.resolvers.test_moving_in import CONFIG, TRACES, score
from tests.rules.documents.test_reading import pdf
from tests.rules.files.test_workbook import workbook
from tests.shop import jsonl

CHECKS = [
    {"type": "regex", "pattern": "a+"},
    {"type": "equals", "value": 7},
    {"type": "json_schema", "schema": {"properties": {"a": {"$ref": "#", "pattern": "b"}}}},
    {"type": "cost", "max_usd": 0.1},
    {"type": "criterion", "name": "Kind", "description": "It is kind.", "min_score": 3},
]
ASKED = {"id": 1, "input": "Hi", "history": [{"role": "Human", "content": "a"}], "vars": {"n": 1}}
CALL = {"id": "c", "function": {"name": "order", "arguments": '{"n": 7}'}, "result": {"a": 1}}
CASE = ASKED | {"checks": CHECKS, "tags": ["a"], "contains": ["b", 1], "recording": [CALL]}
CASE |= {"expected_tool_calls": {"calls": ["order"], "order": "exact"}, "must_pass": True}
RUN = ASKED | {"output": "Yes", "rating": -1, "feedback": "No", "status": "ok", "version": "v3"}
RUN |= {"date": "25 Jan 2026 2:30 PM +01:00", "tool_calls": [CALL], "contexts": [{"text": "a"}]}
SEEN = {"traceId": "t1", "startTime": "2026-01-02 10:00:00", "endTime": "2026-01-02T10:00:01Z"}
MODEL = {"id": "o1", "type": "GENERATION", "input": [{"role": "user", "content": "Where?"}]}
MODEL |= {"output": {"role": "assistant", "tool_calls": [CALL]}, "totalCost": 0.002}
LANGFUSE = {
    "trace": {"id": "t1", "timestamp": SEEN["startTime"], "bookmarked": False, "input": "Hi"},
    "observations": [
        SEEN | MODEL | {"usageDetails": {"input": 10}, "parentObservationId": "o3"},
        SEEN | {"id": "o2", "type": "TOOL", "name": "order", "input": {"n": 7}, "level": "ERROR"},
        SEEN | {"id": "o3", "type": "RETRIEVER", "output": ["a", {"b": 1}], "userId": "ada"},
    ],
    "scores": [score("t1", "user-feedback", 0, comment="No")],
}
PROMPTFOO = YAML(typ="safe").load(CONFIG)
PROMPTFOO["tests"][1]["assert"] += [
    {"type": "assert-set", "assert": [{"type": "cost", "threshold": 1}]},
    {"type": "is-json", "value": {"type": "object"}},
]
SHEET = 'question,__expected,__expected2\nHi,"contains-any:a,b",latency(5)\nHo,is-json:{},fn:x\n'
PROJECT = """x-shared: &shared {model: main}
models:
  main: {provider: openai, model: m, base_url: 'https://models.example', input_price: 1.10}
mcp_servers: {desk: {url: 'https://desk.example/mcp'}}
knowledge: {book: {passage_characters: 300, metadata: {'*.md': {a: 1}}}}
skills: {fix: {description: Fix, body: "It\\u0021"}}
agents:
  shop:
    <<: *shared
    instructions: |
      Greet {{name}}.
    tools: [{name: order, parameters: {type: object}}]
    tool_overrides: {order: {name: buy}}
    capabilities: {guardrails: {blocked_input: [a+]}, memory: {}}
    mcp_servers: [desk]
    monthly_budget_usd: 5
    environments: {staging: {follows: true}}
    suites: {nightly: {dataset: set, schedule: '0 3 * * *', time_zone: UTC}}
datasets:
  set: {agent: shop, judge_model: main, checks: [{type: equals, value: 007}]}
"""
PAGE = "<title>A</title><h1>Fees &amp; &#233;</h1><pre># a</pre><table><td><a b='c'>d</table><svg>"
BOOK = workbook(one={"A1": "input", "B1": "expected", "A2": "Hi", "B2": 7, "A3": "a", "B3": "b"})


def encoded(text):
    return text.encode(errors="replace")


def stored(loaded):
    for record in [*loaded.records, *(part.record for part in loaded.parts.values())]:
        written = pydantic_core.to_json(record.stored())
        assert type(record).model_validate(pydantic_core.from_json(written))
    return loaded.records


def as_csv(rows):
    return write_cases(read_cases(jsonl(rows).encode(), "a.jsonl").records, "csv")


TEXTS = {
    "cases.csv": (read_cases, as_csv([CASE])),
    "typed.csv": (read_cases, 'Title\n\ninput; checks\n"Hi" you; {"type": "length", "max": 5}\n'),
    "cases.json": (read_cases, json.dumps([CASE], indent=1)),
    "runs.csv": (read_runs, "input,output,rating,date\na,b,👍,25/01/2026 14:30\nc,d,0,1.2.26\n"),
    "runs.jsonl": (read_runs, jsonl([RUN])),
    "langfuse.csv": (read_runs, TRACES),
    "promptfoo.yaml": (read_cases, CONFIG),
    "promptfoo.csv": (read_cases, SHEET),
}
DOCUMENTS = {
    "cases.jsonl": (read_cases, CASE),
    "runs.jsonl": (read_runs, RUN),
    "langfuse.json": (read_runs, LANGFUSE),
    "promptfoo.json": (read_cases, PROMPTFOO),
}


@pytest.mark.parametrize("name", TEXTS)
def test_a_scrambled_file(name):
    read, text = TEXTS[name]
    assert_no_crash(
        lambda draw: encoded(scrambled(text, draw)), lambda data: stored(read(data, name)), 40
    )


@pytest.mark.parametrize("name", DOCUMENTS)
def test_a_file_with_odd_values(name):
    read, document = DOCUMENTS[name]
    assert_no_crash(
        lambda draw: json.dumps(reshaped(document, draw)).encode(),
        lambda data: stored(read(data, name)),
        60,
    )


def repacked(draw):
    out = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(BOOK)) as old, zipfile.ZipFile(out, "w") as new:
        chosen = draw.choice([*old.namelist(), *old.namelist()[:1] * 5])
        for name in old.namelist():
            text = old.read(name).decode()
            new.writestr(name, encoded(scrambled(text, draw) if name == chosen else text))
    return out.getvalue()


@pytest.mark.parametrize("make", [repacked, lambda draw: flipped(BOOK, draw)], ids=["xml", "zip"])
def test_a_damaged_workbook(make):
    assert_no_crash(make, lambda data: stored(read_cases(data, "a.xlsx")), 100)


@pytest.mark.parametrize("damage", ["text", "values"])
def test_a_damaged_project_file(tmp_path, damage):
    file, document = tmp_path / "redraft.yaml", YAML(typ="safe").load(PROJECT)

    def make(draw):
        return (
            scrambled(PROJECT, draw) if damage == "text" else json.dumps(reshaped(document, draw))
        )

    def read(text):
        file.write_bytes(encoded(text))
        load_project(file, {})

    assert_no_crash(make, read, 40)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.html", PAGE),
        ("a.md", "# A\n\n```\n## b\n```\nOne. Two\r\n## C ##\n"),
        ("a.pdf", pdf("BT /F 12 Tf 20 200 Td (Your re-) Tj ET").decode()),
    ],
    ids=["html", "markdown", "pdf"],
)
def test_a_scrambled_document(name, text):
    def read(data):
        for piece in split(read_upload(name, data).text, 200):
            assert 0 < len(piece.body) <= 200
            " ".join(piece.words(name)).encode()

    assert_no_crash(lambda draw: encoded(scrambled(text, draw)), read, 60)
