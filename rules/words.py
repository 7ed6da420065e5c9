"""Finds a run of words in a text, whatever its white space and style of quotation marks."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import islice
from typing import Literal

Span = tuple[int, int]

# Scripts that put no space between words: Thai, Lao, Myanmar, Khmer, kana and Han.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff"
# Marks that belong to the character before them, which `\w` leaves out.
MARKS = "\u0300-\u036f\u0591-\u05bd\u064b-\u065f\u0900-\u0963\u0980-\u0dff\u3099\u309a\ufe0f"
_LETTERS = rf"(?:[^\W{_UNSPACED}]++|[{MARKS}]++)++"
# "can't" and "1.5" are one word each: a part of either says something else.
_WORD = rf"{_LETTERS}(?:(?:['’]|(?<=\d)[.,](?=\d)){_LETTERS})*+"
TOKEN = re.compile(rf"{_WORD}|\S[{MARKS}]*+")
TOKEN_BUT_BACKTICK = re.compile(rf"{_WORD}|[^\s`][{MARKS}]*+")
_MANY_SIGNS = re.compile(r"([^\w\x00-\x7f]{256})")
_QUOTATION_MARK = re.compile('["‘’‚‛“”„‟‹›«»「」]')


def normalised(form: Literal["NFC", "NFKC", "NFKD"], text: str) -> str:
    """Python sorts a run of accents in quadratic time, so an endless one is done in pieces."""
    if text.isascii():
        return text
    return "".join(unicodedata.normalize(form, piece) for piece in _MANY_SIGNS.split(text))


class Words:
    """A text as words and signs with one space around each, so that `str.find` can search it."""

    def __init__(self, text: str, token: re.Pattern[str] = TOKEN) -> None:
        self._text = text
        self._token = token
        spaced = _QUOTATION_MARK.sub("'", " ".join(token.findall(text)))
        self.spaced = f" {normalised('NFC', spaced)} "

    def find(self, wanted: str) -> Iterator[Span]:
        """Where `wanted` stands in the text as whole words, from the left, without overlaps."""
        needle = Words(wanted, self._token).spaced
        if needle.isspace():
            return
        length = needle.count(" ") - 1
        tokens = self._token.finditer(self._text)
        done = 0
        while (at := self.spaced.find(needle, done)) >= 0:
            skipped = self.spaced.count(" ", done, at)
            found = list(islice(tokens, skipped, skipped + length))
            yield found[0].start(), found[-1].end()
            done = at + len(needle) - 1
