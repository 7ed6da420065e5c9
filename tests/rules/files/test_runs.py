import json
from datetime import UTC, datetime

import pytest

from rules.conversation import Passage, RunStatus, Thumb, ToolCall
from rules.errors import Refusal
from rules.files.runs import read_runs


def read_column(name, *cells):
    rows = "".join(f'q,a,"{cell}"\n' for cell in cells)
    return read_runs(f"input,output,{name}\n{rows}".encode(), "runs.csv")


def test_answer_is_the_output_in_a_run_file():
    (run,) = read_runs(b"Question;Answer;Status;Version\nq;007;Error;v2", "runs.csv").records
    assert (run.output, run.status, run.version) == ("007", RunStatus.FAILED, 2)


def test_a_file_without_outputs_is_refused():
    with pytest.raises(Refusal, match=r"no output column.*'text', 'category'"):
        read_runs(b"text,category\nq,c\n", "runs.csv")


@pytest.mark.parametrize(
    ("thumb", "spellings"),
    [
        (Thumb.UP, ["UP", " Thumbs up ", "👍🏽", "+1", "1.0", "TRUE", "good"]),
        (Thumb.DOWN, ["Down", "thumbs_down", "👎", "-1", "no", "Not helpful"]),
        (Thumb.DOWN, ["0", "0.0"]),
        (None, ["", "N/A", "-", "neutral"]),
    ],
)
def test_ratings_as_people_write_them(thumb, spellings):
    assert {run.rating for run in read_column("rating", *spellings).records} == {thumb}


@pytest.mark.parametrize(("cells", "problem"), [(["1", "4"], "1 to 5"), (["0", "-1"], "0 and -1")])
def test_rating_scales_are_not_guessed(cells, problem):
    with pytest.raises(Refusal, match=f"line 3: rating: .*{problem}"):
        read_column("rating", *cells)


@pytest.mark.parametrize(
    "spelling",
    [
        "2026-01-25T14:30:00Z",
        "2026-01-25 14:30",
        "2026-01-25 15:30:00+01:00",
        "2026-01-25 14:30:00 UTC",
        "2026/1/25 14:30",
        "25.01.2026 14:30",
        "25/01/26 14:30",
        "1/25/2026 2:30 PM",
        "January 25th, 2026 at 2:30 p.m.",
        "25-Jan-2026 14:30",
        "Sun, 25 Jan 2026 09:30:00 -0500",
        "1769351400",
        "1769351400000",
    ],
)
def test_date_spellings(spelling):
    (run,) = read_column("timestamp", spelling).records
    assert run.created_at == datetime(2026, 1, 25, 14, 30, tzinfo=UTC)


def test_other_dates_of_the_file_settle_an_ambiguous_one():
    loaded = read_column("date", "01/02/2026", "25/02/2026")
    assert loaded.records[0].created_at == datetime(2026, 2, 1, tzinfo=UTC)
    assert "day first" in loaded.notes[0]


@pytest.mark.parametrize("others", [[], ["25/02/2026", "02/25/2026"]])
def test_an_ambiguous_date_is_refused(others):
    with pytest.raises(Refusal, match="line 2: created_at: '01/02/2026' could have the day or"):
        read_column("date", "01/02/2026", *others)


@pytest.mark.parametrize(
    "cell", ["soon", "2026-02-30", "46047", "2026-01-25 14:30 CST", "0001-01-01T00:00+01:00"]
)
def test_what_is_no_date_is_refused(cell):
    with pytest.raises(Refusal, match="not understood as a date"):
        read_column("date", cell)


def test_tool_calls_passages_and_history_as_apps_log_them():
    call = {"id": "c1", "type": "function", "function": {"name": "pay", "arguments": '{"n": 2}'}}
    row = {
        "id": 107505301260286111,
        "input": "q\0",
        "output": {"ok": True},
        "comment": float("nan"),
        "history": [{"role": "Human", "content": "Hi"}],
        "tool_calls": [call | {"result": {"paid": 2}}],
        "passages": ["Fees are low."],
    }
    (run,) = read_runs(json.dumps(row).encode(), "runs.jsonl").records
    assert (run.id, run.input, run.output) == ("107505301260286111", "q␀", '{"ok": true}')
    assert (run.comment, run.history[0].role) == (None, "user")
    assert run.tool_calls == (ToolCall(name="pay", arguments={"n": 2}, result='{"paid": 2}'),)
    assert run.passages == (Passage(text="Fees are low."),)


def test_feedback_is_a_rating_or_a_comment():
    rated, commented = read_column("feedback", "negative", "Too long").records
    assert (rated.rating, rated.comment) == (Thumb.DOWN, None)
    assert (commented.rating, commented.comment) == (None, "Too long")
    with pytest.raises(Refusal, match="1 to 5"):
        read_column("feedback", "1", "5")
