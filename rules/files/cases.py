"""Case files: reading them, and writing an export that reads back unchanged."""

import csv
import io
import json
from collections.abc import Iterable
from typing import Any, Literal

from rules.cases import CaseContent, CaseRecord, Split
from rules.files import cells
from rules.files.columns import Column, Columns, guard_formula
from rules.files.spelled import as_text, parse_json, validate
from rules.files.table import Loaded, read_table


def _expected_calls(cell: Any) -> Any:
    value = cells.structure(cell) if cells.holds_json(cell) else cell
    if isinstance(value, dict) and "calls" in value:
        return value | {"calls": [cells.tool_call(call) for call in cells.names(value["calls"])]}
    calls = [cells.tool_call(call) for call in cells.names(value)]
    return {"calls": calls} if calls else None


def _recording(cell: Any) -> list[Any]:
    return [cells.tool_call(call) for call in cells.items(cell)]


def _contains(cell: Any) -> list[dict[str, str]]:
    """One check for a text, and one for each text of a JSON list."""
    if isinstance(cell, str) and cell.startswith('["') and cell.endswith('"]'):
        cell = parse_json(cell)
    texts = cell if isinstance(cell, list) else [cell]
    return [{"type": "contains", "value": as_text(text)} for text in texts]


def _equals(cell: Any) -> list[dict[str, str]]:
    return [{"type": "equals", "value": as_text(cell)}]


_flag = cells.one_of({True: "true yes y x 1 ✓", False: "false no n 0"}, "true or false")
_split = cells.one_of(
    {Split.TRAIN: "train training", Split.HELD_OUT: "heldout holdout test validation val dev eval"},
    "train or held_out",
)
_COLUMNS = Columns(
    {
        "id": Column(as_text, "case_id test_id question_id"),
        **cells.QUESTION_COLUMNS,
        "reference_answer": Column(
            as_text,
            "reference expected_answer expected_output expected_response expected ground_truth "
            "ideal ideal_answer correct_answer gold gold_answer target answer",
        ),
        "counter_example": Column(as_text, "bad_answer wrong_answer"),
        "expected_tool_calls": Column(_expected_calls, "expected_tools"),
        "expected_documents": Column(cells.names, "expected_docs expected_sources"),
        "checks": Column(cells.items, "check"),
        "contains": Column(_contains, "must_contain"),
        "equals": Column(_equals),
        "tags": Column(cells.names, "tag"),
        "note": Column(as_text, "notes comment comments description"),
        "must_pass": Column(_flag),
        "recording": Column(_recording),
        "split": Column(_split),
        "keep_working": Column(_flag),
    }
)


def read_cases(data: bytes, filename: str) -> Loaded[CaseRecord]:
    """Every case of a file, or a refusal that names the bad rows."""
    from rules.files.promptfoo import is_promptfoo, read_promptfoo

    if is_promptfoo(data, filename):
        return read_promptfoo(data, filename)
    return read_table(data, filename, _COLUMNS, _record)


def _record(fields: dict[str, Any]) -> CaseRecord:
    id, split = fields.pop("id", None), fields.pop("split", None)
    keep_working = fields.pop("keep_working", None)
    if shorthands := fields.pop("contains", []) + fields.pop("equals", []):
        fields["checks"] = fields.get("checks", []) + shorthands
    content = validate(CaseContent, fields)
    return CaseRecord(id=id, content=content, split=split, keep_working=keep_working)


def write_cases(records: Iterable[CaseRecord], format: Literal["csv", "jsonl"]) -> str:
    """An export. Write it with `newline=""`, so that line breaks inside cells stay as they are."""
    rows = map(_row, records)
    if format == "jsonl":
        return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)
    header = ["id", *CaseContent.model_fields, "split", "keep_working"]
    out = io.StringIO()
    out.write(",".join(header) + "\n")
    # Quoting every cell keeps text whole in spreadsheets that split at semicolons too.
    writer = csv.writer(out, quoting=csv.QUOTE_ALL, lineterminator="\n")
    writer.writerows([_cell(row.get(name)) for name in header] for row in rows)
    return out.getvalue()


def _row(record: CaseRecord) -> dict[str, Any]:
    row = {"id": record.id, **record.content.stored(), "split": record.split}
    return row if record.keep_working is None else row | {"keep_working": record.keep_working}


def _cell(value: Any) -> str:
    if value is None:
        return ""
    return guard_formula(value) if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
