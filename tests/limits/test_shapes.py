"""Texts that repeat one awkward piece. Work that grew with their square would pass the cap."""

from contextlib import suppress

import pytest

from rules.anchoring import Unusable, follow, locate
from rules.diff import line_diff
from rules.documents.passages import split
from rules.documents.upload import read_upload
from rules.errors import Refusal
from rules.files.cases import read_cases
from rules.files.runs import read_runs
from rules.matching import contains
from rules.personal_details import without_personal_details
from rules.redaction import redact
from rules.splits import input_key
from rules.traces.runs import runs_in
from rules.traces.spans import MODEL, TOOL, Span
from schema.errors import Rejection
from tests.limits.capped import capped
from tests.limits.files import operation

SIZE = 300_000
PROSE = ["a", " ", "a\n", "1.", "a'", "`", "{{ ", "a@a.", "\u0301\u0316"]


def anchor(text):
    with suppress(Unusable):
        locate(text, f"{text[:2000]}  !")
    follow(text, f"b{text[:-1]}c", {"one": locate(text, text[:4], 50)})


def tool_calls(text):
    count = len(text) // 20
    calls = [{"id": f"c{n}", "name": "a", "arguments": None, "result": None} for n in range(count)]
    tools = [Span("t", str(n), "m", 1, n, kind=TOOL, calls=[call]) for n, call in enumerate(calls)]
    runs_in(
        [Span("t", "m", None, 1, 2, kind=MODEL, tokens=[0] * 4, input="Hi", calls=calls), *tools]
    )


def same_field(text):
    """As often as a document's tokens allow."""
    with suppress(Rejection):
        operation("{" + text[: text.index(" }", 45_000) + 2 if "{" in text else 63_000] + "}")


READERS = {
    "csv": (
        lambda t: read_cases(f"input,note\n{t}".encode(), "a.csv"),
        ['"', '",', "[", "[,", "{\n", '"a" ', " "],
    ),
    "json": (lambda t: read_cases(t.encode(), "a.json"), ["[", " ", "[,", "{}\n", '"\\']),
    "date": (
        lambda t: read_runs(f'input,output,date\na,b,"{t}"'.encode(), "a.csv"),
        ["1", " 1:11", "t1:11 (a ", "1,"],
    ),
    "html": (
        lambda t: read_upload("a.html", t.encode()),
        ["<", "<a ", '<a b="', "<!--", "&#", "</", "<script>", "<?", "<a/"],
    ),
    "markdown": (lambda t: [p.words("a") for p in split(t, 1000)], [*PROSE, "#", "```\n", "\n "]),
    "credentials": (
        redact,
        [*PROSE, "token=", "://a:", "-----BEGIN A PRIVATE KEY-----", "eyJ", "key is "],
    ),
    "personal details": (without_personal_details, [*PROSE, "1 ", "DE11 "]),
    "questions": (input_key, PROSE),
    "checks": (lambda t: contains(t, t[:3]), PROSE),
    "anchors": (anchor, PROSE),
    "diff": (lambda t: line_diff(t, f"b{t[1:-1]}c"), PROSE),
    "fields": (same_field, ["cursor ", "agents { totalCount } "]),
    "tool calls": (tool_calls, ["a"]),
}


def read(name):
    reader, pieces = READERS[name]
    for piece in pieces:
        with suppress(Refusal):
            reader(piece * (SIZE // len(piece)))


@pytest.mark.faults
@pytest.mark.parametrize("name", READERS)
def test_a_long_text_of_one_piece_takes_seconds(name):
    capped(read, name, seconds=20 + 2 * len(READERS[name][1]), megabytes=1000)
