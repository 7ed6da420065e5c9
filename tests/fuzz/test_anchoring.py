"""Through any mix of hand edits, accepting and undoing, an anchor that fits is on its text."""

from contextlib import suppress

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
from tests.fuzz.damage import assert_no_crash

WORDS = ["Be kind.", "Be", "a", "`x`", "`", "“q”", "e\u0301", "\u0301", "😀", "1.5", "# A", "日本"]
SPACES = [" ", "  ", "\n", "\n", "\n\n", "\r\n", "\r", "\t", ""]


def prose(draw, most):
    return "".join(draw.choice(WORDS) + draw.choice(SPACES) for _ in range(draw.randint(0, most)))


def stretch(draw, text):
    start = draw.randint(0, len(text))
    return start, min(start + draw.randint(0, 25), len(text))


def edited(draw, text):
    (start, end), (at, to) = stretch(draw, text), stretch(draw, text)
    return text[:start] + draw.choice([prose(draw, 3), text[at:to], ""]) + text[end:]


def propose(draw, text, anchors, order):
    passage = text[slice(*stretch(draw, text))]
    passage = draw.choice([passage, " ".join(passage.split()), passage.replace("`", ""), ""])
    with suppress(Unusable):
        anchors[order] = locate(text, passage, draw.choice([None, 1, 1, 2, 0]), order)


def accept(draw, text, anchors):
    key = draw.choice(list(anchors))
    anchor = anchors[key]
    wording = fit_wording(text, anchor, prose(draw, 3))
    try:
        new, moved = rewrite(text, anchors, key, wording)
    except Refusal:
        assert not anchor.fits
        return text, anchors
    assert new == apply_all(text, [(anchor, wording)])
    assert new.startswith(text[: anchor.start]) and new.endswith(text[anchor.end :])
    return new, moved


def play(draw):
    text, anchors = prose(draw, 15), {}
    for step in range(14):
        if not anchors or draw.random() < 0.35:
            propose(draw, text, anchors, step)
        elif draw.random() < 0.5:
            text, anchors = accept(draw, text, anchors)
        else:
            new = edited(draw, text)
            text, anchors = new, follow(text, new, anchors)
        anchors = {key: Anchor.model_validate(each.stored()) for key, each in anchors.items()}
        fitting = [each for each in anchors.values() if each.fits]
        assert all(0 <= a.start <= len(text) and text[a.start : a.end] == a.text for a in fitting)
        if not collisions(anchors):
            assert len(apply_all(text, [(a, a.text) for a in fitting])) >= len(text)


def test_anchors_stay_on_their_text():
    def without_refusals(draw):
        try:
            play(draw)
        except Refusal as refusal:
            raise AssertionError(refusal.message) from None

    assert_no_crash(lambda draw: draw, without_refusals, 150)
