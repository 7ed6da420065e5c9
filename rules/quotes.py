"""Checks quotes against the runs that they name, and keeps raw run ids from readers."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from rules.evidence import Citation
from rules.words import Words

MAX_QUOTES = 12
MAX_QUOTE_LENGTH = 600

_RUN = r"(?i:\b(?:runs?|traces?)(?:[ _-]?ids?)?:?[ ]\#?)"
_AND = r"(?:,[ ]?(?:and[ ])?|[ ](?:and|&)[ ])"


@dataclass(frozen=True)
class Verified:
    kept: list[Citation]
    dropped: int


def find_quote(quote: str, source: str) -> str | None:
    """The source's own text for a quote of whole words, white space and quotation style aside."""
    return _find(quote, source, Words)


def _find(quote: str, source: str, words: Callable[[str], Words]) -> str | None:
    span = next(words(source).find(quote), None)
    return source[span[0] : span[1]] if span else None


def verify(citations: Sequence[Citation], sources: Mapping[str, Sequence[str]]) -> Verified:
    """Keep the first twelve quotes that stand in one of the texts of the label that they name."""
    words = cache(Words)
    kept: list[Citation] = []
    for citation in citations:
        if len(kept) == MAX_QUOTES or len(citation.text) > MAX_QUOTE_LENGTH:
            continue
        found = (_find(citation.text, text, words) for text in sources.get(citation.label, ()))
        own = next((text for text in found if text and len(text) <= MAX_QUOTE_LENGTH), None)
        if own:
            kept.append(Citation(label=citation.label, text=own))
    return Verified(kept, len(citations) - len(kept))


def label_ids(text: str, labels: Mapping[str, str]) -> str:
    """Call runs by their labels: "as in run 3f2a…" becomes "as in Conversation 1"."""

    def relabel(mention: str, one_id: re.Pattern[str]) -> str:
        return one_id.sub(lambda found: labels[found[0].strip("`")], mention)

    return _replace_mentions(text, labels, relabel)


def count_ids(text: str, ids: Collection[str]) -> str:
    """Count runs in place of naming them: "fixes runs 3f2a… and 9c41…", "2 linked answers"."""

    def count(mention: str, one_id: re.Pattern[str]) -> str:
        number = len({found.strip("`") for found in one_id.findall(mention)})
        return f"{number} linked answer{'' if number == 1 else 's'}"

    return _replace_mentions(text, ids, count)


def _replace_mentions(
    text: str, ids: Collection[str], replace: Callable[[str, re.Pattern[str]], str]
) -> str:
    """Replace each list of ids. One that could be a word or a number counts only after "run"."""
    present = sorted((id_ for id_ in ids if id_ and id_ in text), key=len, reverse=True)
    if not present:
        return text
    any_id = _one_of(present)
    sure_id = _one_of([id_ for id_ in present if _is_unmistakable(id_)])
    mention = rf"{_RUN}({any_id}(?:{_AND}{any_id})*+)|({sure_id}(?:{_AND}{sure_id})*+)"
    one_id = re.compile(any_id)
    return re.sub(mention, lambda found: replace(found[1] or found[2], one_id), text)


def _is_unmistakable(id_: str) -> bool:
    mixed = re.search(r"\d", id_) and re.search(r"[^\W\d]", id_)
    return len(id_) >= (5 if mixed else 16)


def _one_of(ids: Sequence[str]) -> str:
    choice = "|".join(map(re.escape, ids)) or "(?!)"
    return rf"(?:`(?:{choice})`|(?<![\w-])(?:{choice})(?![\w-]|\.\d))"
