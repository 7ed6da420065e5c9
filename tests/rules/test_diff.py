from hypothesis import given
from hypothesis import strategies as st

from rules.diff import DiffKind, line_diff

texts = st.lists(st.sampled_from(["a", "a", "b c", "", "b 😀", "d"]), max_size=12)


def test_changed_words_are_marked_and_the_rest_is_folded():
    head = "same\r\n" * 10
    diff = line_diff(head + "Within 30 days.", head + "Within 14 days.", context=1)
    assert [line.kind for line in diff] == ["folded", "same", "removed", "added"]
    assert diff[0].folded == 9
    assert [part.text for line in diff for part in line.segments if part.changed] == ["30", "14"]


@given(texts, texts)
def test_a_diff_holds_both_texts(old, new):
    diff = line_diff("".join(f"{x}\n" for x in old), "".join(f"{x}\n" for x in [*new, "z"]), 99)
    assert [line.text for line in diff if line.kind != DiffKind.ADDED] == old
    assert [line.text for line in diff if line.kind != DiffKind.REMOVED] == [*new, "z"]
