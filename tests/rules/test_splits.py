import pytest
from hypothesis import given
from hypothesis import strategies as st

from rules.cases import Split
from rules.errors import Refusal
from rules.splits import assign, input_key

shares = st.integers(0, 100).map(lambda percent: percent / 100)
keys = st.integers(0, 80).map(str)
question = st.tuples(keys, st.lists(st.sampled_from("abcde"), max_size=2))
questions = st.lists(question, max_size=60)
distinct = st.lists(question, max_size=60, unique_by=lambda each: each[0])
earlier = st.dictionaries(keys, st.sampled_from(Split))


def by_key(new, share, known):
    return dict(zip((key for key, _ in new), assign(new, share, known), strict=True))


def numbered(count):
    return [(f"new {number}", ()) for number in range(count)]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Where's my card?", "  WHERE’S my\r\ncard "),
        ("Café, Straße", "cafe\u0301 STRASSE"),
        ("ＡＴＭ ﬁne", "atm fi\u200bne!"),
        ("`e-mail`", "email"),
        ("3 - 2", "3-2"),
    ],
)
def test_copies_of_a_question_share_a_key(one, other):
    assert input_key(one) == input_key(other)


@pytest.mark.parametrize(
    ("one", "other"),
    [("1.5", "15"), ("3-2", "3*2"), ("$5", "€5"), ("👍", "👎"), ("?", "!"), ("काम", "कम")],
)
def test_different_questions_have_different_keys(one, other):
    assert input_key(one) != input_key(other)


@given(questions, shares, earlier, st.data())
def test_the_order_of_a_file_changes_nothing(new, share, known, data):
    assert by_key(data.draw(st.permutations(new)), share, known) == by_key(new, share, known)


@given(questions, shares, earlier)
def test_a_question_has_one_split_for_good(new, share, known):
    seen = dict(known)
    for (key, _), split in zip(new, assign(new, share, known), strict=True):
        assert seen.setdefault(key, split) is split


@given(distinct, shares, st.integers(1, 60))
def test_the_whole_stays_nearest_to_the_share_however_cases_arrive(new, share, batch):
    known = {}
    for start in range(0, len(new), batch):
        known |= by_key(new[start : start + batch], share, known)
        assert abs(list(known.values()).count(Split.HELD_OUT) - share * len(known)) < 0.5001


@given(distinct, shares)
def test_each_first_tag_gets_its_share(new, share):
    splits = by_key(new, share, {})
    for first in ([], *([tag] for tag in "abcde")):
        group = [splits[key] for key, tags in new if tags[:1] == first]
        assert abs(group.count(Split.HELD_OUT) - share * len(group)) < 1


def test_a_new_share_does_not_make_up_for_earlier_cases():
    known = {str(number): Split.TRAIN for number in range(100)}
    assert assign(numbered(10), 0.5, known).count(Split.HELD_OUT) == 5


def test_another_seed_draws_another_split():
    assert assign(numbered(40), 0.5, {}, seed="1") != assign(numbered(40), 0.5, {}, seed="2")


@pytest.mark.parametrize("share", [-0.1, 50, float("nan")])
def test_a_share_outside_zero_to_one_is_refused(share):
    with pytest.raises(Refusal, match="between 0 and 1"):
        assign([], share, {})
