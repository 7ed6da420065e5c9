import pytest
from hypothesis import given
from hypothesis import strategies as st

from rules.anchoring import (
    Anchor,
    Unusable,
    apply_all,
    collisions,
    fit_wording,
    follow,
    locate,
    rewrite,
)
from rules.errors import Refusal

TWINS = "# Refunds\nBe brief.\n# Shipping\nBe brief.\nBye.\n"
LINES = ["Be brief.\n", "Be brief.\n", "😀 cafe\u0301\r\n", "\n", "Ask first.\n"]
drafts = st.lists(st.sampled_from(LINES), min_size=1, max_size=8).map("".join)
wordings = st.sampled_from(["", "", "x", "Be brief.\n", "new\nlines"])
randoms = st.randoms(use_true_random=False)


def anywhere(text, random, order):
    start = random.randint(0, len(text))
    passage = text[start : start + random.choice([0, 1, 2, 10, 20])]
    return (
        Anchor(start=0, text=passage).at(text, start) if passage else locate(text, "", None, order)
    )


def test_an_occurrence_picks_one_of_two_equal_lines():
    assert locate(TWINS, "Be brief.", 2).start == TWINS.rindex("Be brief.")


@pytest.mark.parametrize(
    ("passage", "occurrence", "reason"),
    [("Be brief.", None, "ambiguous"), ("Be brief.", 3, "missing"), ("Hello", None, "missing")],
)
def test_a_passage_without_one_place_is_unusable(passage, occurrence, reason):
    with pytest.raises(Unusable) as refused:
        locate(TWINS, passage, occurrence)
    assert refused.value.reason == f"passage_{reason}"


@pytest.mark.parametrize(
    ("copied", "own"),
    [
        ('Say "hi"', "Say “hi”"),
        ("call find_order", "call `find_order`"),
        ("find_order first", "`find_order` first"),
        ("first. Then stop.\n", "first.\r\nThen stop.\r\n"),
    ],
)
def test_a_loosely_copied_passage_finds_the_drafts_own_text(copied, own):
    assert locate("😀 Say “hi”, call `find_order` first.\r\nThen stop.\r\n", copied).text == own


@given(drafts, st.lists(wordings, max_size=7), randoms)
def test_any_order_of_accepting_and_undoing_changes_only_the_passages(draft, news, random):
    located = {}
    for key in range(len(news)):
        more = located | {key: anywhere(draft, random, key)}
        located = located if collisions(more) else more
    text, anchors, written = draft, located, {}
    for key in random.choices(list(located), k=20) if located else []:
        written[key] = random.choice([news[key], news[key], "edited", located[key].text])
        text, anchors = rewrite(text, anchors, key, written[key])
        assert text == apply_all(draft, [(located[k], new) for k, new in written.items()])
    for key in random.sample(list(located), len(located)):
        text, anchors = rewrite(text, anchors, key, located[key].text)
    assert text == draft


@given(drafts, st.lists(wordings, max_size=8), randoms)
def test_undoing_overlapping_changes_restores_the_draft(draft, news, random):
    text, anchors, passages, accepted = draft, {}, {}, []
    for order, new in enumerate(news):
        anchors[order] = anywhere(text, random, order)
        passages[order] = anchors[order].text
        key = random.choice([k for k in anchors if anchors[k].fits and k not in accepted])
        if random.random() < 0.7 and new != passages[key]:
            text, anchors = rewrite(text, anchors, key, new)
            accepted.append(key)
    while accepted:
        key = random.choice([k for k in accepted if anchors[k].fits])
        text, anchors = rewrite(text, anchors, key, passages[key])
        accepted.remove(key)
    assert text == draft


def test_an_overlapped_anchor_fits_again_after_undo():
    anchors = {"a": locate("one two three", "one two"), "b": locate("one two three", "two three")}
    assert collisions(anchors) == [("a", "b")]
    text, moved = rewrite("one two three", anchors, "a", "1")
    with pytest.raises(Refusal):
        rewrite(text, moved, "b", "2")
    assert rewrite(text, moved, "a", "one two") == ("one two three", anchors)


@given(st.integers(2, 6), randoms)
def test_twins_stay_under_their_headings_through_hand_edits(count, random):
    sections = {key: f"# Part {key}\nBe brief.\n" for key in range(count)}
    text = "".join(sections.values())
    anchors = {key: locate(text, "Be brief.", key + 1) for key in sections}
    for key in random.choices(range(count), k=5):
        body = random.choice(["", "Be kind.\n", "Be brief.\n", "Be brief.\nMore.\n"])
        sections[key] = f"# Part {key}\n{body}"
        old, text = text, "".join(sections.values())
        anchors = follow(old, text, anchors)
        for part, anchor in anchors.items():
            assert anchor.fits == ("Be brief." in sections[part])
            assert not anchor.fits or text[: anchor.start].endswith(f"# Part {part}\n")


def test_a_line_that_is_cut_and_pasted_in_two_saves_is_found():
    cut = follow("a\nb\nc\n", "b\nc\n", {1: locate("a\nb\nc\n", "a")})
    assert not cut[1].fits
    pasted = follow("b\nc\n", "b\nc\na", cut)[1]
    assert (pasted.fits, pasted.start) == (True, 4)


def test_among_many_equal_lines_only_the_edited_one_is_lost():
    line = "Be brief.\n"
    old = "Hi!\n" + line * 100_000 + "Bye!\n"
    new = "Hello.\n" + line * 50_000 + "Be kind.\n" + line * 49_999 + "Bye.\n"
    moved = follow(old, new, {n: locate(old, line, n) for n in (10, 50_001, 90_000)})
    assert [anchor.fits for anchor in moved.values()] == [True, False, True]
    assert moved[90_000].start == 89_999 * len(line) + 6


@pytest.mark.parametrize(
    ("old", "new", "result"),
    [("a", "a b\nc\n", "a b\nc\nX\n"), ("a\n", "a\nb", "a\nb\nX\n"), ("a", "z", "z\nX")],
)
def test_an_append_stays_on_its_own_line_at_the_end(old, new, result):
    anchor = locate(old, "")
    wording = fit_wording(old, anchor, "X")
    assert rewrite(new, follow(old, new, {1: anchor}), 1, wording)[0] == result
