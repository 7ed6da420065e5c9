"""Finds details that identify a person: e-mail addresses, phone numbers, IBANs and cards."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

MARKER = "[personal detail]"

EMAIL = re.compile(r"(?<![\w.%+-])[\w.%+-]++@[\w-]++(?:\.[^\W_][\w-]*+)++")
_IBAN = re.compile(r"\b[A-Z]{2}\d{2}(?: ?[A-Z0-9]{4}){2,7}(?: ?[A-Z0-9]{1,3})?\b")
_LONG_NUMBER = re.compile(r"(?<![\w+])[+(]{0,2}\d(?:(?:[ ./-]|\)[ -]?| ?\(| [/-] )?\d){6,18}(?!\d)")
_NOT_A_PHONE = re.compile(
    r"\d{4}([./-])\d\d?\1\d\d?(?: \d\d?)?|\d\d?([./-])\d\d?\2\d{4}(?: \d\d?)?"  # dates
    r"|(?:19|20)\d\d ?[/-] ?(?:19|20)\d\d|\d\d?\.\d\d ?- ?\d\d?\.\d\d"  # spans of years or hours
    r"|[1-9]\d{0,2}(?:[. ]\d{3}){1,2}|\d+\.\d+|[1-9]\d*000|\d+00 ?- ?\d+00"  # amounts
)
# A company's own contacts are what a correction often has to add.
_SHARED_MAILBOX = re.compile(
    r"(?:support|help|helpdesk|info|contact|kontakt|hello|service|sales|billing|returns|refunds"
    r"|orders|privacy|security|legal|office|team|hr|press|no-?reply)@"
)
_FREE_TO_CALL = re.compile(r"1?8(?:00|33|44|55|66|77|88)\d{7}|0800\d+")
_NATIONAL_DIGITS = 9


@dataclass(frozen=True)
class Detail:
    kind: str
    """How a message calls it, such as "e-mail address"."""
    written: str
    key: str
    """The same for every way of writing it."""


def personal_details(text: str) -> list[Detail]:
    """The details in a text, without shared mailboxes and free-to-call numbers."""
    emails = [Detail("e-mail address", found, found.casefold()) for found in EMAIL.findall(text)]
    ibans = [Detail("IBAN", found, found.replace(" ", "")[:15]) for found in _IBAN.findall(text)]
    numbers = map(_number, _LONG_NUMBER.findall(_IBAN.sub("", text)))
    personal = [email for email in emails if not _SHARED_MAILBOX.match(email.key)]
    return [*personal, *ibans, *filter(None, numbers)]


def _number(written: str) -> Detail | None:
    digits = re.sub(r"\D", "", written)
    if _NOT_A_PHONE.fullmatch(written.lstrip("(")) or _FREE_TO_CALL.fullmatch(digits):
        return None
    kind = "card number" if len(digits) > 13 and written[0].isdigit() else "phone or account number"
    # The last digits stay the same with and without a country code.
    return Detail(kind, written, digits[-_NATIONAL_DIGITS:])


def detail_keys(texts: Iterable[str]) -> set[str]:
    return {detail.key for text in texts for detail in personal_details(text)}


def without_personal_details(text: str) -> str:
    text = EMAIL.sub(lambda found: MARKER if personal_details(found[0]) else found[0], text)
    text = _IBAN.sub(MARKER, text)
    return _LONG_NUMBER.sub(lambda found: MARKER if _number(found[0]) else found[0], text)
