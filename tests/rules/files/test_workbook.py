import io
import zipfile

import pytest

from rules.errors import Refusal
from rules.files.cases import read_cases

OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def cell(place, value):
    if isinstance(value, str) and value.startswith("#"):
        return f'<c r="{place}" t="e"><v>{value}</v></c>'
    if isinstance(value, str):
        return f'<c r="{place}" t="inlineStr"><is><t>{value}</t></is></c>'
    return f'<c r="{place}"><v>{value}</v></c>'


def workbook(**sheets):
    """A minimal xlsx file. Each sheet maps places such as B3 to values, in reading order."""
    out, names, links = io.BytesIO(), "", ""
    with zipfile.ZipFile(out, "w") as archive:
        for name, cells in sheets.items():
            names += f'<sheet name="{name}" r:id="{name}"/>'
            links += (
                f'<Relationship Id="{name}" Type="{OFFICE}/worksheet" '
                f'Target="worksheets/{name}.xml"/>'
            )
            rows = "".join(f"<row>{cell(place, value)}</row>" for place, value in cells.items())
            archive.writestr(
                f"xl/worksheets/{name}.xml", f"<worksheet><sheetData>{rows}</sheetData></worksheet>"
            )
        root = f'<Relationship Id="book" Type="{OFFICE}/officeDocument" Target="xl/workbook.xml"/>'
        archive.writestr("_rels/.rels", f"<Relationships>{root}</Relationships>")
        archive.writestr(
            "xl/workbook.xml", f'<workbook xmlns:r="{OFFICE}"><sheets>{names}</sheets></workbook>'
        )
        archive.writestr("xl/_rels/workbook.xml.rels", f"<Relationships>{links}</Relationships>")
    return out.getvalue()


def test_the_sheet_with_a_header_is_read_as_text():
    cases = {"B2": "My cases", "B4": "Question", "C4": "Expected", "B5": "a", "C5": "007"}
    cases |= {"B7": "b", "C7": 123456, "B8": "c", "C8": 0.1 + 0.2}
    loaded = read_cases(workbook(About={"A1": "Read me"}, Cases=cases), "cases.xlsx")
    assert [r.content.reference_answer for r in loaded.records] == ["007", "123456", "0.3"]
    assert "read the sheet 'Cases', and not 'About'" in loaded.notes[0]


def test_errors_and_rounded_numbers_are_named_by_their_row():
    cells = {"A3": "input", "B3": "expected", "A4": "a", "B4": "#N/A"}
    cells |= {"A6": "b", "B6": 107505301260286000}
    with pytest.raises(Refusal, match=r"row 4: .*#N/A\n  row 6: .*only 15 digits"):
        read_cases(workbook(Cases=cells), "cases.xlsx")


def test_a_damaged_workbook_is_refused():
    with pytest.raises(Refusal, match="cannot be read as a workbook"):
        read_cases(workbook(Cases={"A1": "input"})[:-30], "cases.xlsx")


def test_a_stray_cell_far_from_the_table_is_refused_before_it_fills_the_memory():
    with pytest.raises(Refusal, match="span more than 50,000,000 cells"):
        read_cases(workbook(Cases={"A1": "input", "A2": "q", "CA1048576": "x"}), "cases.xlsx")


def rewritten(**parts):
    """A workbook with the sheet Cases, some of whose parts are replaced or added."""
    out = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(workbook(Cases={}))) as plain, zipfile.ZipFile(out, "w") as new:
        for name, content in (
            {name: plain.read(name) for name in plain.namelist()} | parts
        ).items():
            new.writestr(name, content)
    return out.getvalue()


def with_rows(rows):
    sheet = f"<worksheet><sheetData>{rows}</sheetData></worksheet>"
    return rewritten(**{"xl/worksheets/Cases.xml": sheet})


ONE = "<c><v>1</v></c>"


def test_cells_without_addresses_are_read():
    rows = "".join(f'<row><c t="inlineStr"><is><t>{t}</t></is></c></row>' for t in ("input", "q"))
    assert read_cases(with_rows(rows), "cases.xlsx").records[0].content.input == "q"


@pytest.mark.parametrize(
    "data",
    [
        with_rows(f'<row>{ONE * 100}</row><row r="1000000">{ONE}</row>'),
        with_rows(f"<row>{'<c/>' * 9000}{ONE}</row>{'<row/>' * 9000}<row>{ONE}</row>"),
        with_rows(f"<row>{ONE}<c x='>' r = 'zz1000000'><v>1</v></c></row>"),
        rewritten(**{"xl/sharedStrings.xml": '<sst uniqueCount="60000000"/>'}),
    ],
    ids=["far row", "empty cells and rows", "unusual spelling", "declared texts"],
)
def test_a_far_cell_is_refused_however_it_is_written(data):
    with pytest.raises(Refusal, match="span more than"):
        read_cases(data, "cases.xlsx")
