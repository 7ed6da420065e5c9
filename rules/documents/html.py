"""The visible text of a web page, with its headings marked as in Markdown."""

import re
from html.parser import HTMLParser

_HIDDEN = frozenset(("script", "style", "template", "noscript", "svg", "nav"))
_HEADINGS = {f"h{level}": f"\n\n{'#' * level} " for level in range(1, 7)}
_BLOCKS = re.findall(
    r"\w+",
    "p div section article aside header footer main blockquote pre ul ol dl table figure form hr "
    "address details summary title h1 h2 h3 h4 h5 h6",
)
_AFTER = dict.fromkeys(_BLOCKS, "\n\n")
_BEFORE = {
    **_AFTER,
    **_HEADINGS,
    **dict.fromkeys(("br", "tr", "dt", "dd", "caption", "figcaption", "option"), "\n"),
    **dict.fromkeys(("td", "th"), " | "),
    "li": "\n- ",
}
# Python refuses to read a number of thousands of digits.
_ENDLESS_NUMBER = re.compile(r"&#\d{100,};?")
_SPACE = re.compile(r"\s+")


class _Reader(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.parts: list[str] = []
        self._open = dict.fromkeys((*_HIDDEN, "pre"), 0)

    def handle_starttag(self, tag: str, attrs: object) -> None:
        if tag in self._open:
            self._open[tag] += 1
        self._write("\n\n```\n" if tag == "pre" else _BEFORE.get(tag, ""))

    def handle_endtag(self, tag: str) -> None:
        self._write("\n```\n\n" if tag == "pre" else _AFTER.get(tag, ""))
        if self._open.get(tag):
            self._open[tag] -= 1

    def handle_data(self, data: str) -> None:
        if not self._open["pre"]:
            data = _SPACE.sub(" ", data)
            if not self.parts or self.parts[-1][-1].isspace():
                data = data.lstrip()
        self._write(data)

    def _write(self, text: str) -> None:
        if text and not any(self._open[tag] for tag in _HIDDEN):
            self.parts.append(text)


def html_text(html: str) -> str:
    reader = _Reader()
    # The parser raises on an unknown `<![`, which browsers skip. Its `close` is quadratic in
    # unfinished tags, so a last tag flushes the text in its place.
    reader.feed(_ENDLESS_NUMBER.sub("\ufffd", html).replace("<![", "<! [") + "<p>")
    lines = (line.rstrip() for line in "".join(reader.parts).split("\n"))
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()
