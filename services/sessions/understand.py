"""Understand: sorts the pinned bad answers by their cause, once."""

from collections.abc import Sequence

from models.sessions import ImprovementSession
from rules.money import Price
from services.suggestions.estimate import Outlook
from services.suggestions.evidence import Item
from services.work.transaction import Tx


def price_of_sorting(tx: Tx, outlook: Outlook, conversations: Sequence[Item]) -> Price:
    return Price()


def begin_sorting(tx: Tx, session: ImprovementSession) -> None:
    session.sorted = True
