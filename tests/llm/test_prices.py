from datetime import UTC, datetime
from decimal import Decimal
from fractions import Fraction
from math import ceil

import genai_prices
import pytest
from genai_prices.data import providers
from hypothesis import given
from hypothesis import strategies as st

from llm.messages import Usage
from llm.prices import Rates, Tariff, context_tokens, tariff

counts = st.integers(0, 2_000_000)
usages = st.builds(Usage, counts, counts, counts, counts)
rates = st.integers(0, 10**12)
prices = st.decimals(0, 1000, places=6)
LISTED = [
    (provider.id, model.id)
    for provider in providers
    if provider.id in ("openai", "anthropic", "google")
    for model in provider.models
]


@st.composite
def tariffs(draw):
    starts = [-1, *sorted(draw(st.sets(counts, max_size=3)))]
    tiers = tuple(Rates(*(draw(rates) for _ in range(4)), above=start) for start in starts)
    return Tariff(tiers, draw(rates))


@given(tariffs(), usages, counts, counts)
def test_no_usage_within_the_counts_costs_more_than_the_worst(tariff, usage, more_in, more_out):
    worst = tariff.worst(usage.input_tokens + more_in, usage.output_tokens + more_out)
    assert 0 <= tariff.cost(usage) <= worst


@given(prices, prices, usages)
def test_given_prices_are_exact_and_rounded_up(input_price, output_price, usage):
    exact = (
        Fraction(input_price) * usage.input_tokens + Fraction(output_price) * usage.output_tokens
    )
    given = tariff("openai", "gpt-5-mini", None, input_price, output_price)
    assert given.cost(usage) == ceil(exact * 1000)


@given(st.sampled_from(LISTED), counts, counts, counts, counts)
def test_listed_prices_agree_with_the_list(listed, plain, output, read, write):
    if (found := tariff(*listed)) is None:
        return
    usage = Usage(plain + read + write, output, read, write)
    theirs = genai_prices.calc_price(
        genai_prices.Usage(
            input_tokens=usage.input_tokens,
            output_tokens=output,
            cache_read_tokens=read,
            cache_write_tokens=write,
        ),
        listed[1],
        provider_id=listed[0],
        genai_request_timestamp=datetime.now(UTC),
    )
    assert found.cost(usage) == ceil(theirs.total_price * 10**9)


def test_cached_tokens_are_counted_once():
    assert tariff("openai", "gpt-5-mini").cost(Usage(130_000, 0, 129_000)) == (
        1000 * 250 + 129_000 * 25
    )


def test_a_tier_prices_the_whole_request():
    tiered = Tariff((Rates(10**6, 0, 0, 0), Rates(2 * 10**6, 0, 0, 0, above=100)))
    assert [tiered.cost(Usage(count)) for count in (100, 101)] == [100, 202]


def test_one_given_price_is_completed_from_the_list():
    mixed = tariff("openai", "gpt-5-mini", None, Decimal(1), None)
    assert mixed.cost(Usage(1, 1)) == 1000 + 2000


@pytest.mark.parametrize("input_price", [None, Decimal(1)])
def test_an_unlisted_model_has_no_price(input_price):
    assert tariff("openai", "llama3", "http://127.0.0.1:11434/v1", input_price, None) is None


def test_a_listed_address_decides_the_price_and_a_proxy_keeps_it():
    through_chat = tariff("openai", "deepseek-chat", "https://api.deepseek.com/v1")
    assert through_chat == tariff("deepseek", "deepseek-chat") is not None
    assert tariff("openai", "gpt-4o", "https://proxy.invalid/v1") == tariff("openai", "gpt-4o")


def test_a_local_model_is_free():
    assert tariff("local", "maker/small").worst(10**6, 10**6) == 0


def test_context_sizes():
    assert context_tokens("openai-chat", "gpt-4o") == 128_000
    assert context_tokens("openai", "unheard-of") is None
