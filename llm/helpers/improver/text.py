"""Cutting text into pieces, showing it to a model as data, and finding related texts."""

import json
import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from llm import tokens
from rules.words import TOKEN, Span

_PIECE = 250
_NEXT_PIECE = re.compile(
    rf"""(?=\S)(?:
        .{{1,{_PIECE}}}\Z                           # the rest, if it is short
      | .{{1,{_PIECE}}}(?:[.!?](?=\s)|[。！？]|(?=\n))  # as many sentences as fit
      | .{{1,{2 * _PIECE}}}?(?:[.!?](?=\s)|[。！？]|(?=\n)|\Z)  # one long sentence
      | .{{1,{_PIECE}}}(?=\s)
      | .{{1,{_PIECE}}}
    )""",
    re.VERBOSE | re.DOTALL,
)
_ESCAPES = str.maketrans({"\x85": r"\u0085", "\u2028": r"\u2028", "\u2029": r"\u2029"})
_STEM = 5


def pieces(text: str, start: int, end: int) -> Iterator[Span]:
    """Stretches short enough to quote or rewrite, cut between sentences where there are any."""
    for found in _NEXT_PIECE.finditer(text, start, end):
        yield found.start(), found.start() + len(found[0].rstrip())


def quoted(text: str) -> str:
    """A JSON string on one line, which can forge no row and no chat token such as `<|im_end|>`."""
    return json.dumps(text, ensure_ascii=False).translate(_ESCAPES).replace("<|", r"<\u007c")


def fitted(text: str, size: int) -> str:
    """`quoted`, visibly shortened to `size` bytes."""
    kept = text[:size]
    while True:
        shown = quoted(kept if kept == text else f"{kept} [shortened]")
        if tokens.at_most(shown) <= size or not kept:
            return shown
        kept = kept[: len(kept) * 9 // 10]


def stems(text: str) -> list[str]:
    """The distinct words, cut short so that "returns" meets "returned". Numbers stay whole."""
    words = TOKEN.findall(text.casefold().replace("_", " "))
    kept = (_stem(word) for word in words if word[0].isalnum())
    return list(dict.fromkeys(kept))


def _stem(word: str) -> str:
    return word[:4] + word[4:_STEM].removesuffix("s") if word.isalpha() else word


def key_words(text: str) -> list[str]:
    """The stems without the shortest Latin words, which are mostly grammar."""
    return [stem for stem in stems(text) if len(stem.encode()) > 3 or not stem.isalpha()]


def share_in(text: str, other: str) -> float:
    """How much of the key words of `text` also stands in `other`, from 0 to 1."""
    ours = set(key_words(text))
    return len(ours.intersection(key_words(other))) / max(len(ours), 1)


def alike(one: str, other: str) -> bool:
    """Whether two texts say the same in nearly the same words, and with the same numbers."""
    ours, theirs = set(stems(one)), set(stems(other))
    differing = ours ^ theirs
    return len(differing) <= len(ours | theirs) / 8 and all(word.isalpha() for word in differing)


class Index:
    """Ranks texts by the words that they share with a query; a rare word counts for more."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._places: defaultdict[str, list[int]] = defaultdict(list)
        self._size = 0
        for text in texts:
            for stem in key_words(text):
                self._places[stem].append(self._size)
            self._size += 1

    def ranked(self, query: str) -> list[int]:
        """The positions of all texts, the closest first, and otherwise in their own order."""
        scores: Counter[int] = Counter()
        for stem in key_words(query):
            if places := self._places.get(stem):
                weight = round(1000 * math.log((self._size + 1) / len(places)))
                scores.update(dict.fromkeys(places, weight))
        return sorted(range(self._size), key=lambda place: -scores[place])
