"""Money as whole nano-dollars, so that sums are exact in every database."""

from decimal import ROUND_CEILING, Decimal, InvalidOperation

from rules.errors import invalid
from rules.values import Value

NANOS_PER_USD = 10**9
MAX_USD = Decimal(10**9)


def to_nanos(usd: Decimal) -> int:
    """Round up, so that no cost is understated."""
    if not usd.is_finite() or not 0 <= usd <= MAX_USD:
        raise invalid(f"An amount must be between 0 and {MAX_USD:,} dollars.")
    return int((usd * NANOS_PER_USD).to_integral_value(ROUND_CEILING))


def nanos_or_none(usd: Decimal | None) -> int | None:
    return None if usd is None else to_nanos(usd)


def parse_usd(text: str) -> int:
    try:
        return to_nanos(Decimal(text.strip().removeprefix("$")))
    except InvalidOperation:
        raise invalid(f"'{text}' is not an amount of dollars, such as 5 or 0.50.") from None


def to_usd(nanos: int) -> Decimal:
    """The exact amount, with at least two decimals and never in exponent form."""
    whole, fraction = divmod(nanos, NANOS_PER_USD)
    return Decimal(f"{whole}.{f'{fraction:09d}'.rstrip('0'):0<2}")


def dollars(nanos: int) -> str:
    """An amount for people: cents, or four decimals below a dollar."""
    usd = to_usd(nanos)
    if nanos == 0 or usd >= 1:
        return f"${usd:,.2f}"
    return "<$0.0001" if usd < Decimal("0.0001") else f"${usd:.4f}"


class Price(Value):
    """What work will likely cost, and the most that it can."""

    likely: int = 0
    at_most: int = 0

    def __add__(self, other: "Price") -> "Price":
        return Price(likely=self.likely + other.likely, at_most=self.at_most + other.at_most)
