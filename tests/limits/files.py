"""For each limit on a file or a request, an input of a given size, and what reading it comes to."""

import asyncio
import gzip
import io
import json
import tempfile
import zipfile
from pathlib import Path

from cli.project.load import load_project
from rules.documents.passages import split
from rules.documents.upload import read_upload
from rules.errors import Refusal
from rules.files.cases import read_cases
from rules.files.runs import read_runs
from schema.errors import Rejection, shown
from tests.rules.files.test_workbook import workbook
from web.graphql.operations import prepare
from web.graphql.parameters import Parameters, read_json
from web.otlp import decoding


def cases(name, text):
    return read_cases(text.encode(), name)


def project(text):
    with tempfile.TemporaryDirectory() as folder:
        (file := Path(folder, "redraft.yaml")).write_text(text)
        return load_project(file, {})


def operation(query, **variables):
    return asyncio.run(prepare(Parameters(query, variables, None)))


def zeros(count):
    return "[" + "0," * (count - 1) + "0]"


def repeating(size):
    """A workbook whose cells all name one shared text."""
    out, text = io.BytesIO(), "x" * 2**15
    row = '<row><c t="inlineStr"><is><t>input</t></is></c></row>'
    rows = row + '<row><c t="s"><v>0</v></c></row>' * (size // len(text))
    with zipfile.ZipFile(io.BytesIO(workbook(one={}))) as old, zipfile.ZipFile(out, "w") as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).decode().replace("<sheetData>", f"<sheetData>{rows}"))
        new.writestr("xl/sharedStrings.xml", f"<sst><si><t>{text}</t></si></sst>")
    return read_cases(out.getvalue(), "a.xlsx")


def pages(count):
    font = "/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>"
    numbers = range(4, count + 4)
    own = "".join(f"{n} 0 obj<</Type/Page/Parent 2 0 R/Contents 3 0 R>>endobj\n" for n in numbers)
    kids = " ".join(f"{n} 0 R" for n in numbers)
    return (
        "%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n"
        f"2 0 obj<</Type/Pages/Kids[{kids}]/Count {count}/MediaBox[0 0 99 99]{font}>>endobj\n"
        "3 0 obj<</Length 30>>stream\nBT /F 12 Tf 9 9 Td (Hi!) Tj ET\nendstream endobj\n"
        f"{own}trailer<</Root 1 0 R>>"
    ).encode()


def with_defaults(size):
    """Each test takes about 10,000 characters."""
    default = {"vars": {"context": "x" * 9900}}
    tests = [{"vars": {"input": "Hi"}}] * (size // 10_000)
    return cases("a.json", json.dumps({"defaultTest": default, "tests": tests}))


def field(number, content):
    """A protobuf field with a length, which may be written in more bytes than it needs."""
    length = [len(content) >> shift & 127 | 128 * (shift < 28) for shift in range(0, 35, 7)]
    return bytes([number << 3 | 2, *length]) + content


def spans(scope):
    return decoding.read_export("traces", field(1, field(2, scope)), False, False)


def packed(size):
    part = gzip.compress(b" " * 2**20)
    return decoding.read_export("logs", gzip.compress(b"{}") + part * (size >> 20), True, True)


def nested_fields(depth):
    levels = (depth - 2) // 3
    inner = "datasets(first: 1) { nodes { agent {" * levels + "id" + "}}}" * levels
    return operation(f'{{ agent(name: "a") {{ {inner} }} }}')


def costing(cost):
    agents = "agents(first: 1000) { nodes { versions(first: 10) { nodes { id } } } }"
    return operation("{" + " ".join(f"a{n}: {agents}" for n in range(cost // 125_000)) + "}")


SOUGHT = 'query($t: String) { agent(name: "a") { runs(text: $t) { totalCount } } }'
MARKED = 'mutation($ids: [ID!]!) { caseDraftsReject(dataset: "a", ids: $ids) { __typename } }'

# With how many times the limit is far above it.
LIGHT = {
    "Nesting of a JSON body": (lambda n: read_json("[" * n + "]" * n), 1000),
    "GraphQL document": (lambda n: operation("{ cursor }".ljust(n)), 20),
    "Nesting of fields": (nested_fields, 3),
    "Aliases": (lambda n: operation("{" + " ".join(f"a{k}: cursor" for k in range(n)) + "}"), 3),
    "[Cost]": (costing, 20),
    "Ids in one argument": (lambda n: operation(MARKED, ids=["a"] * n), 7),
    "Text that a query": (lambda n: operation(SOUGHT, t="😀" * n), 100),
    "Columns": (lambda n: cases("a.csv", "input" + "," * (n - 1) + "\nHi"), 20),
    "Nesting of JSON or YAML": (
        lambda n: cases("a.jsonl", f'{{"input": {"[" * n}{"]" * n}}}'),
        1000,
    ),
}
HEAVY = {
    "Request body": (lambda n: packed(n - 2), 100),
    "Values in a JSON body": (lambda n: read_json(zeros(n)), 30),
    "Tokens of a document": (
        lambda n: operation(
            "mutation { casesRemove(dataset: 1, cases: [" + "1 " * (n - 20) + "]) { __typename } }"
        ),
        10,
    ),
    "Spans or log records": (
        lambda n: spans(field(2, field(1, b"t" * 16) + field(2, b"s" * 8)) * n),
        20,
    ),
    "Fields in a protobuf": (lambda n: spans(field(2, b"\x4a\x00" * (n - 3))), 15),
    "Case or run file": (repeating, 30),
    "Rows": (lambda n: read_runs(b"input,output\n" + b"a,b\n" * n, "a.csv"), 20),
    "Cells of a workbook": (
        lambda n: read_cases(
            workbook(one={"A1": "input", "A2": "a", f"CV{n // 100}": " "}), "a.xlsx"
        ),
        100,
    ),
    "Values in one JSON row": (
        lambda n: cases(
            "a.json", f'[{{"input": "a", "b": {zeros(n - 9)}}}, {{"input": "{"b" * 99}"}}]'
        ),
        30,
    ),
    "Project file": (lambda n: project("x-a: 1\n#".ljust(n, "x")), 20),
    "Values in YAML": (
        lambda n: project(f"x-a: &a {zeros(998)}\nx-b: [{'*a,' * (n // 1000 - 2)}]"),
        1000,
    ),
    "promptfoo file": (lambda n: cases("a.yaml", "- vars: {input: Hi}\n#".ljust(n, "x")), 10),
    "promptfoo tests": (with_defaults, 20),
    "Document file": (lambda n: read_upload("a.html", b"Hi<!--".ljust(n - 3, b"x") + b"-->"), 3),
    "Text of a document": (lambda n: split(read_upload("a.md", b"Hi. " * (n // 4)).text, 1000), 5),
    "Pages of a PDF": (lambda n: read_upload("a.pdf", pages(n)), 10),
    "Passages": (lambda n: split("# a\n" * n, 1000), 25),
}


def outcome(what, size):
    """None if it is read, and else why not."""
    try:
        (LIGHT | HEAVY)[what][0](size)
    except (Refusal, Rejection) as refusal:
        return shown([refusal])[0]["message"]
    return None
