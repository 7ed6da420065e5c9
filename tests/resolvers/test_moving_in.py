"""Made-up files in the formats of Langfuse and promptfoo."""

import json

import pytest

from rules.errors import Refusal
from rules.files.cases import read_cases
from rules.files.runs import read_runs
from tests.chatting import make_bot
from tests.shop import jsonl
from tests.web.otlp.sending import runs_of
from tests.web.otlp.test_traces import booked

TRACES = '''id,timestamp,name,userId,sessionId,bookmarked,input,output,tags,user-feedback,stars rating
t1,2026-01-02T10:00:00.000Z,qa,ada,s1,false,"{""args"":[""Open?""],""kwargs"":{}}","""At nine.""","[""a""]",[0],[1]
t2,2026-01-03T10:00:00.000Z,qa,,,false,Closed?,At five.,[],,[4]
t3,2026-01-04T10:00:00.000Z,cron,,,false,,,[],,
'''  # fmt: skip  # noqa: E501
CONFIG = """
prompts: ["Answer {{question}}"]
assertionTemplates:
  polite: {type: llm-rubric, value: "Greets {{name}}"}
defaultTest:
  vars: {name: Ada}
  assert: [{type: javascript, value: output.length < 99}]
tests:
  - description: Codes
    vars: {question: [Code?, Number?]}
    assert:
      - {type: equals, value: 007}
      - {type: icontains-any, value: [1.10, "a+b"], weight: 0}
      - {$ref: "#/assertionTemplates/polite"}
      - {type: regex, value: "a(?=b)"}
      - {type: contains, value: x, transform: output.trim()}
  - vars: {question: Alike?}
    threshold: 0.5
    assert: [{type: similar, value: Hello}]
  - file://more.csv
"""


def score(trace, name, value, kind="NUMERIC", **more):
    return {"id": "s", "trace_id": trace, "name": name, "value": value, "data_type": kind, **more}


def test_langfuse_traces_and_then_their_scores_become_rated_runs(api, model_server):
    bot = make_bot(api, model_server)

    def take(name, text):
        file = {"name": name, "text": text}
        return api.do("runsImport", "recorded { added rated notes }", agent=bot.id, file=file)

    traces = take("traces.csv", TRACES)
    assert traces["added"] == 2
    assert "'stars rating'" in traces["notes"][0]
    assert "1 traces have no input" in traces["notes"][1]
    assert runs_of(api, fields="input output endUser ratings { thumb }") == [
        {"input": "Closed?", "output": "At five.", "endUser": None, "ratings": []},
        {"input": "Open?", "output": "At nine.", "endUser": "ada", "ratings": [{"thumb": "DOWN"}]},
    ]

    scores = [
        score("t1", "user-feedback", 0, "BOOLEAN", string_value="False", comment="It is ten."),
        score("t2", "tone", 0, "CATEGORICAL", string_value="good"),
        score("t9", "user-feedback", 1),
    ]
    assert take("scores.jsonl", jsonl(scores))["rated"] == 2
    again = take("scores.jsonl", jsonl(scores))
    assert (again["rated"], again["notes"]) == (
        0,
        ["1 rated traces are not here. Import the traces first."],
    )
    assert take("traces.csv", TRACES)["rated"] == 0
    assert [run["ratings"] for run in runs_of(api)] == [
        [{"thumb": "UP", "comment": None}],
        [{"thumb": "DOWN", "comment": "It is ten."}],
    ]


@pytest.mark.parametrize("shape", ["download", "rows"])
def test_langfuse_observations_give_tool_calls_tokens_and_cost(shape):
    messages = [{"role": "system", "content": "Be brief."}, {"role": "user", "content": "Where?"}]
    shared = {"traceId": "t1", "startTime": "2026-01-02 10:00:00.963000"}
    observations = [
        shared | {"id": "o1", "type": "TOOL", "name": "order", "input": {"n": 7}, "output": "out"},
        shared
        | {"id": "o2", "type": "GENERATION", "input": json.dumps(messages), "totalCost": 0.002}
        | {"output": {"role": "assistant", "content": "On its way."}}
        | {"usageDetails": {"input": 10, "input_cached_tokens": 90, "output": 5, "total": 105}},
    ]
    trace = {"id": "t1", "timestamp": shared["startTime"], "bookmarked": False, "input": None}
    download = json.dumps({"trace": trace, "observations": observations}, indent=2)

    text = download if shape == "download" else jsonl(observations)
    (run,) = read_runs(text.encode(), "export.json").records

    assert (run.id, run.input, run.output) == ("t1", "Where?", "On its way.")
    assert [(c.name, c.arguments, c.result) for c in run.tool_calls] == [("order", {"n": 7}, "out")]
    assert (run.input_tokens, run.output_tokens, str(run.cost_usd)) == (100, 5, "0.002")


def test_a_bad_langfuse_row_is_named():
    with pytest.raises(Refusal, match=r"line 3: .* not understood as a date"):
        read_runs(TRACES.replace("2026-01-03T", "soon").encode(), "traces.csv")


def test_promptfoo_tests_become_cases_and_what_is_lost_is_named(redraft, api, model_server):
    make_bot(api, model_server)
    (redraft.cwd / "promptfooconfig.yaml").write_text(CONFIG)
    imported = redraft.json("dataset", "import", "questions", "promptfooconfig.yaml")

    notes = "\n".join(imported["notes"])
    assert imported["added"] == 3
    for lost in (
        "test 1, 2: the assertion 'javascript'",
        "test 1: the assertion 'regex' 'a(?=b)'",
        "test 1: the assertion 'contains' 'x' was not carried over, as it transforms",
        "test 2: the assertion 'similar'",
        "test 2: 'threshold' was not read",
        "test 2: no check is left",
        "test 3: left out, as it is in another file: file://more.csv",
    ):
        assert lost in notes
    assert read_cases(CONFIG.encode(), "c.yaml").records[1].content.stored() == {
        "input": "Number?",
        "variables": {"name": "Ada"},
        "note": "Codes",
        "checks": [
            {"type": "equals", "value": "007", "case_sensitive": True},
            {"type": "regex", "pattern": r"(?i)1\.10|a\+b", "optional": True},
            {"type": "criterion", "name": "Greets Ada", "description": "Greets Ada"},
        ],
    }


def test_a_promptfoo_sheet_and_json_lines_are_read():
    sheet = 'topic,__expected1,__expected2,__expected3\nTime?,Note: 9,"not-icontains-any: a, b",latency(500)\n'  # noqa: E501
    (case,) = read_cases(sheet.encode(), "tests.csv").records
    assert [check.stored() for check in case.content.checks] == [
        {"type": "equals", "value": "Note: 9", "case_sensitive": True},
        {"type": "not_contains", "value": "a"},
        {"type": "not_contains", "value": "b"},
        {"type": "latency", "max_ms": 500},
    ]
    test = {"vars": {"query": "Hi"}, "assert": [{"type": "is-json", "value": {"minItems": 1}}]}
    (case,) = read_cases(jsonl([test]).encode(), "tests.jsonl").records
    assert case.content.checks[0].json_schema == {"minItems": 1}


def test_a_promptfoo_test_without_a_clear_question_is_refused():
    with pytest.raises(Refusal, match=r"test 1: name the variable .* 'city', 'tone'"):
        read_cases(b"- vars: {city: Oslo, tone: dry}", "tests.yaml")


@pytest.mark.parametrize("order", [(0, 1, 2), (1, 2, 0), (1, 0, 2)])
def test_langfuse_traces_and_observations_in_separate_files_make_one_run(api, model_server, order):
    bot = make_bot(api, model_server)
    shared = {"trace_id": "t1", "start_time": "2026-01-02 10:00:00", "parent_observation_id": "o0"}
    model = {"id": "o1", "type": "GENERATION", "input": "Context: … Open?", "output": "9"}
    model |= {"total_cost": 0.002, "usage_details": {"input": 10, "output": 5}}
    tool = {"id": "o2", "type": "TOOL", "name": "hours", "output": "9 to 5"}
    files = [TRACES, jsonl([shared | model]), jsonl([shared | tool])]

    for number in (*order, *order):
        file = {"name": "export.jsonl" if number else "traces.csv", "text": files[number]}
        api.do("runsImport", agent=bot.id, file=file)

    _, run = runs_of(api, fields="input output endUser inputTokens costUsd toolCalls { name }")
    assert run == {
        "input": "Open?",
        "output": "At nine.",
        "endUser": "ada",
        "inputTokens": 10,
        "costUsd": "0.002",
        "toolCalls": [{"name": "hours"}],
    }
    assert booked(api) == 2_000_000


@pytest.mark.parametrize("title", ["", "Traces, January\n,,,,\n"])
@pytest.mark.parametrize("separator", [";", "\t", ", "])
def test_a_langfuse_table_may_be_saved_with_another_separator_and_a_title(separator, title):
    table = f"{title}id,timestamp,userId,bookmarked,input\nt1,2026-01-02,ada,false,Open?\n"

    (run,) = read_runs(table.replace(",", separator).encode(), "traces.csv").records

    assert (run.trace_id, run.user, run.input) == ("t1", "ada", "Open?")
