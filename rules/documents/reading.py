"""The text of a Markdown, text, HTML or PDF file."""

import threading
from pathlib import PurePosixPath

from rules.documents.html import html_text
from rules.errors import invalid
from rules.files.text import check_size
from rules.knowledge import DocumentFormat
from rules.values import storable

MAX_BYTES = 100 * 2**20
MAX_CHARACTERS = 20_000_000
MAX_PAGES = 10_000
FORMATS = {
    **dict.fromkeys((".md", ".markdown", ".mdx"), DocumentFormat.MARKDOWN),
    **dict.fromkeys((".txt", ".text", ".rst"), DocumentFormat.TEXT),
    **dict.fromkeys((".html", ".htm"), DocumentFormat.HTML),
    ".pdf": DocumentFormat.PDF,
}

# PDFium must not run in two threads at once, not even on different files.
_pdfium = threading.Lock()


def format_of(name: str) -> DocumentFormat | None:
    return FORMATS.get(PurePosixPath(name).suffix.lower())


def read_text(name: str, data: bytes, kind: DocumentFormat) -> str:
    """HTML becomes Markdown as far as its headings go. A file without any text is refused."""
    check_size(len(data), name, MAX_BYTES)
    text = _pdf_text(name, data) if kind is DocumentFormat.PDF else _decoded(name, data)
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if kind is DocumentFormat.HTML:
        text = html_text(text)
    _check_length(name, len(text))
    if not text.strip():
        scan = " A scan needs text recognition (OCR) first." if kind is DocumentFormat.PDF else ""
        raise invalid(f"{name} holds no text.{scan}")
    return storable(text)


def _decoded(name: str, data: bytes) -> str:
    try:
        if b"\x00" not in data:
            return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        pass
    raise invalid(f"{name} is not UTF-8 text. Save it again with the encoding UTF-8.")


def _check_length(name: str, characters: int) -> None:
    if characters > MAX_CHARACTERS:
        raise invalid(f"{name} has more than {MAX_CHARACTERS:,} characters. Split it.")


def _pdf_text(name: str, data: bytes) -> str:
    import pypdfium2  # type: ignore[import-untyped]

    pages, length = [], 0
    try:
        with _pdfium, pypdfium2.PdfDocument(data) as pdf:
            if len(pdf) > MAX_PAGES:
                raise invalid(f"{name} has more than {MAX_PAGES:,} pages. Split it.")
            for page in pdf:
                pages.append(page.get_textpage().get_text_range())
                page.close()
                length += len(pages[-1])
                _check_length(name, length)
    except pypdfium2.PdfiumError as error:
        raise invalid(f"{name} cannot be read as a PDF: {error}") from None
    # PDFium marks a hyphen at the end of a line, where it joined a word.
    return "\n\n".join(pages).replace("\ufffe", "").replace("\x02", "")
