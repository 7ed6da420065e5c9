import csv
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rules import json_size
from rules.cases import CaseRecord, Split
from rules.errors import Refusal
from rules.files import text
from rules.files.cases import read_cases, write_cases

STAYS_TEXT = ["007", "123456", "107505301260286111", "NO", "1.10", "1e5", "true"]


def contents(source, filename="cases.csv"):
    return [record.content for record in read_cases(source.encode(), filename).records]


def refusal(source, filename="cases.csv"):
    with pytest.raises(Refusal) as caught:
        read_cases(source if isinstance(source, bytes) else source.encode(), filename)
    return caught.value.message


@pytest.mark.parametrize(
    "source",
    [
        'input,reference_answer\n"Où, then?",007\nWhy?,NO\n',
        "\ufeffQuestion;Expected Answer\r\nOù, then?;007\r\nWhy?;NO",
        "PROMPT\tanswer\rOù, then?\t007\rWhy?\tNO\r",
        "sep=;\ninput;referenceAnswer\nOù, then?;007\nWhy?;NO\n",
        'Questions,\nMade in May,\n\ninput,expected\n\n"Où, then?",007\n,\nWhy?,NO\n , \n',
        'input, expected\n"Où, then?", 007\nWhy?, "NO"\n',
        ',input,expected,\n,"Où, then?",007,\n,Why?,NO,,\n',
        'input,expected\n"Où, then?",007\ninput,expected\nWhy?,NO\n',
        'input,expected\n"Où, then?",007\n\ufeffinput,expected\nWhy?,NO\n',
        '{"input": "Où, then?", "ideal": "007"}\r\n\r\n{"Query": "Why?", "ideal": "NO"}',
        '[\n{"input": "Où, then?", "ideal": "007"},\n{"input": "Why?", "ideal": "NO"}\n]\n',
        '{\n"input": "Où, then?", "ideal": "007"\n}\n{\n"input": "Why?", "ideal": "NO"}\n',
    ],
)
def test_files_saved_in_other_ways_give_the_same_cases(source):
    cases = [(case.input, case.reference_answer) for case in contents(source, "cases.txt")]
    assert cases == [("Où, then?", "007"), ("Why?", "NO")]


@pytest.mark.parametrize("value", STAYS_TEXT)
def test_expected_values_stay_text(value):
    bare = value if value not in ("007", "NO") else f'"{value}"'
    row = f'"input": "q", "expected": {bare}, "checks": [{{"type": "equals", "value": {bare}}}]'
    for (case,) in (
        contents(f"input,expected,equals\nq,{value},{value}"),
        contents("{" + row + "}", "cases.jsonl"),
    ):
        assert (case.reference_answer, case.checks[0].value) == (value, value)


def test_numbers_in_arguments_and_schemas_stay_numbers():
    calls = [{"name": "pay", "arguments": {"amount": 1.5, "to": "007"}}]
    checks = [{"type": "json_schema", "schema": {"maxItems": 2}}]
    row = {"input": "q", "expected_tool_calls": calls, "checks": checks, "variables": {"n": [1]}}
    (case,) = contents(json.dumps(row), "cases.jsonl")
    assert case.expected_tool_calls.calls[0].arguments == {"amount": 1.5, "to": "007"}
    assert case.checks[0].json_schema == {"maxItems": 2}
    assert case.variables == {"n": "[1]"}


@pytest.mark.parametrize(
    "cell",
    [
        '{"a": 1, "b": ["x,y", "}"]}',
        '["a","b"]',
        '{\n "a": 1,\n "b": 2\n}',
        "[urgent] help",
        '"Hi" he said',
    ],
)
def test_an_unquoted_cell_is_read_whole(cell):
    cases = contents(f"input,expected,note\nq,{cell},n\nr,{cell}")
    assert [(case.reference_answer, case.note) for case in cases] == [(cell, "n"), (cell, None)]


def test_a_long_cell_with_line_breaks_is_read_whole():
    cell = "line, \u2028one\r\n" * 50_000
    assert contents(f'input,note\n"{cell}",n')[0].input == cell


def test_commas_are_text_in_a_file_of_one_column():
    assert [case.input for case in contents("question\nWell, why?\n")] == ["Well, why?"]


def test_shorthands_lists_flags_and_split():
    source = (
        "input,contains,equals,tags,expected_tools,must pass,split\n"
        'q,"[""a"", ""b""]",c,x; y,"find, pay",Yes,Held-out\n'
    )
    (record,) = read_cases(source.encode(), "cases.csv").records
    case = record.content
    checks = [(check.type, check.value) for check in case.checks]
    assert checks == [("contains", "a"), ("contains", "b"), ("equals", "c")]
    assert [call.name for call in case.expected_tool_calls.calls] == ["find", "pay"]
    assert (case.tags, case.must_pass, record.split) == (("x", "y"), True, Split.HELD_OUT)


def test_columns_that_are_not_read_are_named():
    loaded = read_cases(b"text,category,input,\nt,c,q,x\n", "cases.csv")
    assert loaded.records[0].content.input == "q"
    assert "'text', 'category', 'column 4 (no header)'" in loaded.notes[0]


@pytest.mark.parametrize(
    ("source", "filename"),
    [("frage;art\nWo?;question\nWie?;other\n", "a.csv"), ('{"frage": "Wo?", "art": 1}', "a.jsonl")],
)
def test_a_file_without_an_input_column_names_those_found(source, filename):
    assert "no input column. The columns found are 'frage', 'art'" in refusal(source, filename)


def test_one_refusal_names_every_bad_row():
    message = refusal('id,input,must_pass\n1,"a\nb",\n1,c,\n\n2,,\n3,d,maybe\n4,e,no,f\n5,"g,\n')
    assert "5 bad rows" in message
    assert "line 4 (row 3): the id '1' is already used in line 2" in message
    assert "line 6 (row 5): the input is empty" in message
    assert "line 7 (row 6): must_pass: 'maybe' is not understood" in message
    assert "line 8 (row 7): has 4 cells, but the header has 3" in message
    assert "line 9 (row 8): a double quote is not closed" in message


def test_bad_rows_past_the_first_twenty_are_counted():
    assert refusal("{broken\n" * 50, "a.jsonl").endswith("\n  and 30 more")


@pytest.mark.parametrize(
    ("source", "filename", "problem"),
    [
        ("", "a.csv", "is empty"),
        ("input\n", "a.csv", "no rows"),
        ("[]", "a.json", "no rows"),
        ("input,Input\na,b", "a.csv", "occurs twice"),
        ('{"input": "a", "input": "b"}', "a.jsonl", "line 1: the key 'input' occurs twice"),
        ('[{"input": "a"},\n{"input": "b"}', "a.json", "line 2: not valid JSON"),
        ('[{"input": "a"}]\n[{"input": "b"}]', "a.json", "not valid JSON"),
        ('{"input": "a"}\n7', "a.jsonl", "line 2: must be an object"),
        ('{"input": "a", "checks": {"type": "length", "max": -1}}', "a.jsonl", "checks.0"),
        ('{"input": ' + "[" * 99 + "]" * 99 + "}", "a.jsonl", "64 levels"),
        ('{"input": ' + "[" * 99_999, "a.jsonl", "64 levels"),
        ("input\nok\nOù".encode("cp1252"), "a.csv", "not UTF-8 text (line 3)"),
        ("input\nok".encode("utf-16"), "a.csv", "not UTF-8"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_a_bad_file_gets_its_reason(source, filename, problem):
    assert problem in refusal(source, filename)


def test_files_past_the_limits_are_refused(monkeypatch):
    monkeypatch.setattr(text, "MAX_ROWS", 2)
    assert len(contents("input\na\nb\n")) == 2
    assert "more than 2 rows" in refusal("input\na\nb\nc\n")
    with pytest.raises(Refusal, match="limit of 1,024 MB"):
        text.check_size(text.MAX_BYTES + 1, "a.csv")


PIECES = [*"'\"=+-@ \t\r\n,;|[]{}\0\u2028\ufeff＝é", "input", "null", *STAYS_TEXT]
texts = st.lists(st.sampled_from(PIECES), min_size=1, max_size=5).map("".join).filter(str.strip)
objects = st.dictionaries(
    texts, texts | st.integers() | st.booleans() | st.floats(-9, 9), max_size=2
)
checks = st.one_of(
    st.fixed_dictionaries({"type": st.sampled_from(["equals", "contains"]), "value": texts}),
    st.fixed_dictionaries(
        {"type": st.just("json_schema"), "schema": st.fixed_dictionaries({"const": objects})}
    ),
    st.just({"type": "cost", "max_usd": "0.10", "optional": True}),
)
calls = st.lists(st.fixed_dictionaries({"name": texts, "arguments": objects}), max_size=2)
case_contents = st.fixed_dictionaries(
    {"input": texts},
    optional={
        "history": st.lists(
            st.fixed_dictionaries({"role": st.just("user"), "content": texts}), max_size=2
        ),
        "variables": st.dictionaries(texts, texts, max_size=2),
        "reference_answer": texts,
        "counter_example": texts,
        "expected_tool_calls": st.fixed_dictionaries({"calls": calls, "order": st.just("exact")}),
        "expected_documents": st.lists(texts, max_size=2),
        "checks": st.lists(checks, max_size=2),
        "tags": st.lists(texts, max_size=2),
        "note": texts,
        "must_pass": st.booleans(),
    },
)
records = st.fixed_dictionaries(
    {"content": case_contents, "id": st.none() | texts, "split": st.none() | st.sampled_from(Split)}
).map(CaseRecord.parse)


@given(st.lists(records, min_size=1, max_size=3, unique_by=lambda record: record.id))
def test_an_export_imports_back_unchanged_and_holds_no_formula(records):
    for format in ("csv", "jsonl"):
        loaded = read_cases(write_cases(records, format).encode(), f"export.{format}")
        assert (loaded.records, loaded.notes) == (records, [])
    header, *rows = csv.reader(io.StringIO(write_cases(records, "csv"), newline=""))
    assert {"id", "split"} <= set(header)
    assert not [cell for row in rows for cell in row if cell.lstrip().startswith(tuple("=+-@"))]


@given(st.lists(st.sampled_from([*PIECES, "\n", '"', ","]), max_size=25).map("".join))
def test_a_scrambled_file_is_read_or_refused(body):
    try:
        assert contents("input,tags,history,contains\n" + body)
    except Refusal as refused:
        assert refused.message.startswith("cases.csv has")


def test_an_array_with_more_values_than_a_row_may_have_is_read_row_by_row(monkeypatch):
    monkeypatch.setattr(json_size, "MAX_VALUES", 50)
    rows = [{"input": "a, " * 9000 * (n % 2) + "?", "tags": ["a", n]} for n in range(30)]
    assert len(read_cases(json.dumps(rows).encode(), "a.json").records) == 30
    with pytest.raises(Refusal, match="holds more than"):
        read_cases(json.dumps([*rows, {"input": "a", "tags": [0] * 60}]).encode(), "a.json")
