"""The words by which a text is found."""

import re
from functools import lru_cache

from rules.words import MARKS, normalised

_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"([{_UNSPACED}]+)|((?:[^\W_{_UNSPACED}]|[{MARKS}])+)")
_ACCENT = re.compile("[\u0300-\u036f]")
_LONGEST_WORD = 64
_COMMON = frozenset(
    re.findall(
        r"\w+",
        "a about am an and any are as at be been but by can could did do does for from had has "
        "have he her his how i if in into is it its many me much my of on or our please s she "
        "should so t than that the their them then there these they this those to was we were "
        "what when where which who whom whose why will with would you your",
    )
)


def keywords(text: str) -> list[str]:
    """Stems without case, accents and the commonest English words, each once.

    Scripts without spaces give pairs of characters.
    """
    bare = _ACCENT.sub("", normalised("NFKD", text).casefold())
    plain = normalised("NFC", bare)
    found: list[str] = []
    for unspaced, word in _WORD.findall(plain):
        if unspaced:
            found += (unspaced[at : at + 2] for at in range(max(len(unspaced) - 1, 1)))
        elif word not in _COMMON:
            found.append(_stem(word[:_LONGEST_WORD]))
    return list(dict.fromkeys(found))


@lru_cache(maxsize=100_000)
def _stem(word: str) -> str:
    import Stemmer  # type: ignore[import-not-found]

    # A stemmer must not be shared between threads.
    return str(Stemmer.Stemmer("english", 0).stemWord(word))
