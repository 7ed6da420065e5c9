"""Numbers, URLs and names in new text that none of its sources has. Models invent them."""

import re
from collections.abc import Sequence

from rules.personal_details import EMAIL

_ADDRESS = re.compile(rf"\b(?:https?://|www\.)[^\s<>\"'`]*[\w/=]|{EMAIL.pattern}")
_TERM = re.compile(r"\d++(?:[.,:]\d++)*+|[^\W\d]\w*+")
_NO_FACT = re.compile(r"^[ \t]*+\d{1,2}[.)] |\{\{[^{}]*+\}\}|^\#++ (?=\D*$).*", re.MULTILINE)
_THOUSANDS = re.compile(r"[.,](?=\d{3}\b)|[.,:]00$")


def unsupported(text: str, sources: Sequence[str]) -> list[str]:
    """Addresses first, then numbers and names, each once and as the text has it."""
    addresses = _ADDRESS.findall(text)
    prose = _NO_FACT.sub("", _ADDRESS.sub("address", text))
    terms = [found[0] for found in _TERM.finditer(prose) if _states_a_fact(found)]
    if not addresses and not terms:
        return []
    source = "\n".join(sources)
    known = {_plain(found) for found in {*_ADDRESS.findall(source), *_TERM.findall(source)}}
    return [found for found in dict.fromkeys(addresses + terms) if _plain(found) not in known]


def _states_a_fact(found: re.Match[str]) -> bool:
    """A number, an identifier, or a word with a capital that no sentence start explains."""
    term = found[0]
    if term[0].isdigit() or "_" in term.strip("_") or not (term.isupper() or term[1:].islower()):
        return term[0].isdigit() or term.lower() != term or "_" in term
    lead = found.string[max(0, found.start() - 8) : found.start()].rstrip(" \t\"'“„‘*`(")
    return len(term) > 1 and term[0].isupper() and (lead[-1:].isalnum() or lead.endswith(","))


def _plain(term: str) -> str:
    if term[0].isdigit():
        return _THOUSANDS.sub("", term).replace(",", ".")
    return re.sub(r"^(?:https?://)?(?:www\.)?", "", term.casefold()).rstrip("/")
