"""Which questions the improver may read, and which are held out to test its changes."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Mapping, Sequence
from fractions import Fraction
from math import ceil, floor

from rules.cases import Split
from rules.errors import invalid
from rules.values import digest
from rules.words import normalised

MIN_HELD_OUT = 5

_GAP = re.compile(r"[\W_]+")


def input_key(text: str) -> str:
    """A fingerprint that ignores letter case, white space, punctuation and Unicode forms.

    Symbols count, and so does what stands between two digits: 1.5 is not 15.
    """
    folded = normalised("NFKC", normalised("NFKC", text).casefold())
    return digest(_GAP.sub(_meaningful, folded) or "".join(folded.split()))


def _meaningful(gap: re.Match[str]) -> str:
    text, (start, end) = gap.string, gap.span()
    if text[start - 1 : start].isdigit() and text[end : end + 1].isdigit():
        return "".join(gap[0].split()) or " "
    if gap[0] == " ":
        return ""
    # Symbols, and the marks that many scripts write their vowels with. A backtick is a quote.
    return "".join(c for c in gap[0] if unicodedata.category(c)[0] in "SM" and c != "`")


def assign(
    new: Sequence[tuple[str, Sequence[str]]],
    share: float,
    known: Mapping[str, Split],
    *,
    seed: str = "",
) -> list[Split]:
    """A split for each `(input_key, tags)`, whatever their order. A question has only one.

    `share` of the unknown questions is held out, evenly per first tag, and rounded so that the
    whole set comes nearest to it. Another `seed` draws another split.
    """
    if not 0 <= share <= 1:
        raise invalid("The held-out share must be between 0 and 1.")
    exact = Fraction(share).limit_denominator()
    groups = _groups([(key, tags) for key, tags in new if key not in known], seed)
    sizes = [len(keys) for keys in groups]
    quotas = _quotas(sizes, exact, _held_out_count(sum(sizes), exact, known))
    held_out = {key for keys, quota in zip(groups, quotas, strict=True) for key in keys[:quota]}
    return [known.get(key, Split.HELD_OUT if key in held_out else Split.TRAIN) for key, _ in new]


def _groups(questions: Sequence[tuple[str, Sequence[str]]], seed: str) -> list[list[str]]:
    """Distinct questions by first tag; both the groups and their members come shuffled."""
    first_tags: defaultdict[str, list[str]] = defaultdict(list)
    for key, tags in questions:
        first_tags[key].extend(tags[:1])
    groups = defaultdict(list)
    for key in sorted(first_tags, key=lambda key: digest(seed, key)):
        groups[min(first_tags[key], default="")].append(key)
    return list(groups.values())


def _held_out_count(new: int, share: Fraction, known: Mapping[str, Split]) -> int:
    # Earlier cases decide only the rounding: a changed share must not make up for them by
    # sending a whole file to one side.
    already = sum(split == Split.HELD_OUT for split in known.values())
    wanted = floor(share * (len(known) + new) + Fraction(1, 2)) - already
    return min(max(wanted, floor(share * new)), ceil(share * new))


def _quotas(sizes: Sequence[int], share: Fraction, total: int) -> list[int]:
    """Share out `total` by largest remainder."""
    quotas = [floor(share * size) for size in sizes]
    by_remainder = sorted(range(len(sizes)), key=lambda group: -(share * sizes[group] % 1))
    for group in by_remainder[: total - sum(quotas)]:
        quotas[group] += 1
    return quotas
