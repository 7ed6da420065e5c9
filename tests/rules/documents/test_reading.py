import pytest
from hypothesis import given
from hypothesis import strategies as st

from rules.documents.passages import Piece, split
from rules.documents.upload import read_upload
from rules.errors import Refusal


def pdf(content):
    """One page, without the table of offsets, which readers rebuild."""
    font = "/Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>"
    return (
        "%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n"
        "2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n3 0 obj<</Type/Page/Parent 2 0 R"
        f"/MediaBox[0 0 300 300]/Contents 4 0 R/Resources<<{font}>>>>endobj\n"
        f"4 0 obj<</Length {len(content)}>>stream\n{content}\nendstream endobj\n"
        "trailer<</Root 1 0 R>>"
    ).encode()


def test_a_pdf_gives_its_text_with_split_words_joined():
    page = pdf("BT /F 12 Tf 20 200 Td (Your re-) Tj 0 -14 Td (funds arrive.) Tj ET")
    assert read_upload("a.PDF", page).text == "Your refunds arrive."


def test_html_gives_its_visible_text_under_its_headings():
    page = (
        "<style>p{}</style><nav>Home</nav><h1>Fees</h1><h2>Cards\n &amp; cash</h2><p>It is <b>free"
        "</b>.<script>x()</script><table><tr><td>EU<td>2</table><pre># no heading</pre>"
    )
    body = "It is free.\n\n | EU | 2\n\n```\n# no heading\n```"
    text = read_upload("a.html", page.encode()).text
    assert split(text, 1000) == [Piece("Fees > Cards & cash", body)]


def test_broken_html_is_read_as_a_browser_would():
    assert read_upload("a.html", b"<![odd]>Fees <b>at AT&T").text == "Fees at AT&T"


def test_a_byte_order_mark_and_line_endings_make_no_difference():
    assert read_upload("a.md", b"\xef\xbb\xbf# A\r\nb\rc").text == "# A\nb\nc"


@pytest.mark.parametrize(
    ("name", "data", "reason"),
    [
        ("a.pdf", pdf(""), "text recognition"),
        ("a.pdf", b"not a PDF", "cannot be read as a PDF"),
        ("a.txt", "café".encode("cp1252"), "not UTF-8"),
        ("a.txt", "cafe".encode("utf-16-le"), "not UTF-8"),
        ("a.html", b"<script>app()</script>", "holds no text"),
        ("a.docx", b"x", "must end in"),
    ],
)
def test_what_cannot_be_read_is_refused_with_the_reason(name, data, reason):
    with pytest.raises(Refusal, match=reason):
        read_upload(name, data)


@given(st.lists(st.sampled_from(["word ", "End. ", "\n", "\n\n", "x" * 90, "退"]), max_size=80))
def test_passages_fit_their_size_and_lose_no_text(parts):
    text = "".join(parts)
    bodies = [piece.body for piece in split(text, 200)]
    assert all(0 < len(body) <= 200 for body in bodies)
    assert "".join("".join(bodies).split()) == "".join(text.split())
