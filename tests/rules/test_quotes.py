import pytest

from rules.evidence import Citation
from rules.quotes import count_ids, find_quote, label_ids, verify

SOURCE = "We can’t refund “sale”\r\n items after 1.5 days. 返品できません"


def test_a_quote_comes_back_in_the_sources_own_text():
    assert find_quote('can\'t refund "sale" items', SOURCE) == "can’t refund “sale”\r\n items"
    assert find_quote("できません", SOURCE) == "できません"


@pytest.mark.parametrize("quote", ["", " ", "fund", "We can", "5 days", "refund items"])
def test_what_is_not_word_for_word_is_not_found(quote):
    assert find_quote(quote, SOURCE) is None


def test_quotes_that_are_false_too_long_or_too_many_are_counted():
    good, long = Citation(label="A", text="refund"), "word " * 130
    bad = [("B", "refund"), ("A", "invented"), ("A", long)]
    citations = [Citation(label=label, text=text) for label, text in bad] + [good] * 13
    verified = verify(citations, {"A": [long, SOURCE]})
    assert (verified.kept, verified.dropped) == ([good] * 12, 4)


def test_ids_become_labels_or_a_count_and_numbers_stay():
    run = "3f" * 16
    labels = {run: "Conversation 1", "1": "Conversation 2"}
    assert label_ids(f"`{run}`, run 1: 1 day", labels) == "Conversation 1, Conversation 2: 1 day"
    assert count_ids(f"Fixes runs {run} and 1.", labels) == "Fixes 2 linked answers."
