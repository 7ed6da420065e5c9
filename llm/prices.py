"""What a model's tokens cost, in the nano-dollars of `rules.money`."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, date, datetime, time
from decimal import ROUND_CEILING, Decimal
from functools import lru_cache
from typing import TYPE_CHECKING

from llm.messages import Usage
from llm.providers import LOCAL

if TYPE_CHECKING:
    from genai_prices.types import ModelInfo, ModelPrice, TieredPrices

_MILLION = 10**6
_LISTED_AS = {
    "azure-responses": "azure",
    "bedrock-mantle": "aws",
    "google-cloud": "google",
    "openai-chat": "openai",
    "openai-responses": "openai",
    "xai": "x-ai",
}


@dataclass(frozen=True, slots=True)
class Rates:
    """Nano-dollars per million tokens, for whole requests with more input tokens than `above`."""

    input: int
    output: int
    cache_read: int
    cache_write: int
    above: int = -1


@dataclass(frozen=True, slots=True)
class Tariff:
    tiers: tuple[Rates, ...]
    """In rising order of `above`."""
    per_request: int = 0

    def cost(self, usage: Usage) -> int:
        """Rounded up. Cached tokens are part of the input tokens, and are charged once."""
        rates = self._reached(usage.input_tokens)[-1]
        read = min(usage.cache_read_tokens, usage.input_tokens)
        written = min(usage.cache_write_tokens, usage.input_tokens - read)
        return self._total(
            (usage.input_tokens - read - written) * rates.input
            + read * rates.cache_read
            + written * rates.cache_write
            + usage.output_tokens * rates.output
        )

    def worst(self, input_tokens: int, output_tokens: int) -> int:
        """No usage within these counts costs more."""
        return self._total(
            max(
                input_tokens * max(rates.input, rates.cache_read, rates.cache_write)
                + output_tokens * rates.output
                for rates in self._reached(input_tokens)
            )
        )

    def _reached(self, input_tokens: int) -> list[Rates]:
        return [rates for rates in self.tiers if input_tokens > rates.above]

    def _total(self, millionths: int) -> int:
        return self.per_request - (-millionths // _MILLION)


def tariff(
    provider: str,
    model: str,
    base_url: str | None = None,
    input_price: Decimal | None = None,
    output_price: Decimal | None = None,
) -> Tariff | None:
    """Given prices, in USD per million tokens, win over listed ones. None if one is unknown."""
    if input_price is not None and output_price is not None:
        return _flat(input_price, output_price)
    if provider == LOCAL:
        return _flat(input_price or Decimal(0), output_price or Decimal(0))
    return _listed(provider, model, base_url, input_price, output_price, datetime.now(UTC).date())


@lru_cache(maxsize=1024)
def context_tokens(provider: str, model: str) -> int | None:
    """The size of the model's context, if it is listed."""
    info = _find(provider, model, None)
    return info.context_window if info else None


def _flat(input_price: Decimal, output_price: Decimal) -> Tariff:
    rate = _nanos(input_price)
    return Tariff((Rates(rate, _nanos(output_price), rate, rate),))


def _nanos(usd: Decimal) -> int:
    return int((usd * 10**9).to_integral_value(ROUND_CEILING))


@lru_cache(maxsize=1024)
def _listed(
    provider: str,
    model: str,
    base_url: str | None,
    input_price: Decimal | None,
    output_price: Decimal | None,
    day: date,
) -> Tariff | None:
    """Where the price changes with the hour, the dearest one of the day, so that caps hold."""
    info = _find(provider, model, base_url)
    if info is None:
        return None
    hourly = [info.get_prices(datetime.combine(day, time(hour), UTC)) for hour in range(24)]
    if any(price.input_mtok is None and any(vars(price).values()) for price in hourly):
        return None
    tariffs = [_from_list(price, input_price, output_price) for price in hourly]
    return max(tariffs, key=lambda found: found.worst(_MILLION, _MILLION))


def _find(provider: str, model: str, base_url: str | None) -> "ModelInfo | None":
    """A listed address decides whose prices apply. Any other is taken for the provider's proxy."""
    from genai_prices import data_snapshot

    owners = [(None, base_url)] if base_url else []
    for name, address in [*owners, (_LISTED_AS.get(provider, provider), None)]:
        with suppress(LookupError):
            return data_snapshot.get_snapshot().find_provider_model(model, None, name, address)[1]
    return None


def _from_list(
    price: "ModelPrice", input_price: Decimal | None, output_price: Decimal | None
) -> Tariff:
    inputs = [price.input_mtok, price.cache_read_mtok, price.cache_write_mtok]
    if input_price is not None:
        inputs = [input_price] * 3
    plain, read, write = (inputs[0] if listed is None else listed for listed in inputs)
    columns = (plain, price.output_mtok if output_price is None else output_price, read, write)
    starts = {tier.start for column in columns for tier in getattr(column, "tiers", ())}
    tiers = tuple(
        Rates(*(_rate(column, start) for column in columns), above=start)  # type: ignore[misc]
        for start in sorted({-1, *starts})
    )
    return Tariff(tiers, per_request=-(-_rate(price.requests_kcount, -1) // 1000))


def _rate(price: "Decimal | TieredPrices | None", above: int) -> int:
    if price is None or isinstance(price, Decimal):
        return _nanos(price or Decimal(0))
    return _nanos([price.base, *(tier.price for tier in price.tiers if tier.start <= above)][-1])
