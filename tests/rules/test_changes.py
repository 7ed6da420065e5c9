import re
from random import Random

import pytest
from hypothesis import given, reject
from hypothesis import strategies as st

from rules.anchoring import Unusable
from rules.changes import applying
from rules.changes.catalogue import Catalogue, KnownTool
from rules.changes.kinds import TextChange
from rules.changes.vetting import Desk, vet
from rules.errors import Refusal
from rules.evidence import SettingProposal, TextProposal
from rules.spec import Spec

LINES = ["Be brief.", "Be brief.", "Cafe\u0301 opens at 9.", "🚲 Bikes are free.", "- Greet."]
BY_HAND = "Written by hand"
BASES = ("a", "b", "c", "d")
CATALOGUE = Catalogue(
    tools=(
        KnownTool(key="find", name="find", description="Finds."),
        KnownTool(key="crm.read", name="read", description=""),
    ),
    knowledge=BASES,
)
SETTINGS = [
    ("description", None, "One."),
    ("description", None, "Two."),
    ("max_steps", None, 3),
    ("model_settings.temperature", None, 0.5),
    ("model_settings.max_tokens", None, 50),
    ("tool.name", "find", "search"),
    ("tool.description", "find", "Searches."),
    ("tool.name", "read", "peek"),
    ("tool.description", "read", "Peeks."),
    ("capabilities.memory", None, True),
    ("capabilities.memory.limit", None, 5),
    ("capabilities.compaction", None, False),
    ("capabilities.knowledge_search.limit", None, 9),
    ("approval", "find", True),
    ("mcp_servers.tools", "crm", ["read", "write"]),
    *(("knowledge", name, bind) for name in BASES for bind in (True, False)),
]

drafts = st.builds(
    lambda lines, ending, bases: Spec.parse(
        {
            "model": "main",
            "instructions": "".join(line + ending for line in lines),
            "tools": [{"name": "find", "description": "Finds."}],
            "capabilities": ["compaction"],
            "mcp_servers": [{"name": "crm", "tools": ["read"]}],
            "knowledge": bases,
        }
    ),
    st.lists(st.sampled_from(LINES), min_size=1, max_size=6),
    st.sampled_from(["\n", "\r\n"]),
    st.lists(st.sampled_from(BASES), unique=True),
)
proposals = st.one_of(
    st.sampled_from(SETTINGS).map(
        lambda s: SettingProposal(setting=s[0], target=s[1], value=s[2], rationale="")
    ),
    st.builds(
        TextProposal,
        passage=st.sampled_from(["", *LINES]),
        occurrence=st.integers(1, 2),
        replacement=st.sampled_from(["", "New.", "Be brief.", "Two\nlines."]),
        rationale=st.just(""),
    ),
)
actions = st.lists(
    st.one_of(
        st.tuples(st.just("propose"), proposals),
        st.tuples(st.sampled_from(["toggle", "toggle", "edit"]), st.integers(0, 20)),
        st.tuples(st.just("by_hand"), st.integers(0, 999)),
    ),
    min_size=10,
    max_size=40,
)


def edited_by_hand(text, seed, freely):
    """A line is added anywhere or, `freely`, any line is dropped, reworded, doubled or moved."""
    draw, lines = Random(seed), text.splitlines(keepends=True)
    at, other = draw.randint(0, len(lines)), draw.randint(0, len(lines))
    taken = lines[at : at + 1]
    kinds = [([f"{BY_HAND} {seed}.\n", *taken], [])]
    kinds += [([], []), ([f"Also: {line}" for line in taken], []), (taken, taken), ([], taken)]
    lines[at : at + 1], lines[other:other] = draw.choice(kinds if freely else kinds[:1])
    return "".join(lines)


def play(spec, steps, freely):
    """Yields the draft and its changes before and after each decision and each edit by hand."""
    changes = {}
    for order, (action, what) in enumerate(steps):
        try:
            if action == "propose":
                changes[str(order)] = vet(Desk(spec, CATALOGUE, [], []), what, order).change
            elif action == "by_hand":
                text = edited_by_hand(spec.instructions, what, freely)
                before, spec = spec, spec.model_copy(update={"instructions": text})
                changes = applying.follow(before, spec, changes)
                yield before, None, spec, changes
            elif changes:
                key = list(changes)[what % len(changes)]
                if not applying.fits(spec, changes[key]):
                    continue
                if action == "edit" and not changes[key].applied and changes[key].is_editable:
                    changes[key] = changes[key].reworded(spec, "7")
                before, change = spec, changes[key]
                spec, changes = applying.toggle(spec, changes, key)
                yield before, change, spec, changes
        except (Unusable, Refusal):
            continue


def without_approvals(spec):
    return spec.model_copy(update={"approvals": ()})


@given(drafts, actions)
def test_a_decision_changes_nothing_but_its_own_part(draft, steps):
    for before, change, after, _ in play(draft, steps, freely=True):
        if change is None:
            continue
        moved = {key for key in Spec.model_fields if getattr(before, key) != getattr(after, key)}
        assert set(before.approvals) <= set(after.approvals)
        if isinstance(change, TextChange):
            assert moved <= {"instructions"}
            head, tail = (
                before.instructions[: change.anchor.start],
                before.instructions[change.anchor.end :],
            )
            written = change.passage if change.applied else change.wording
            assert before.instructions == head + change.anchor.text + tail
            assert after.instructions.startswith(head) and after.instructions.endswith(tail)
            assert after.instructions[len(head) :].removesuffix(tail).split() == written.split()
        else:
            own = getattr(change, "place", None) or getattr(change, "path", ["approvals"])[0]
            assert moved <= {own, "approvals"}


@given(drafts, actions, st.randoms(use_true_random=False))
def test_undoing_everything_restores_the_draft_approvals_aside(draft, steps, random):
    """Lines that were added by hand on the way are taken out by hand, in one save."""
    *_, (_, _, edited, changes) = [(None, None, draft, {}), *play(draft, steps, freely=False)]
    text = re.sub(rf"{BY_HAND} \d+\.\n", "", edited.instructions)
    spec = edited.model_copy(update={"instructions": text})
    changes = applying.follow(edited, spec, changes)

    while applied := [k for k, c in changes.items() if c.applied and applying.fits(spec, c)]:
        spec, changes = applying.toggle(spec, changes, random.choice(applied))

    if left := [change for change in changes.values() if change.applied]:
        assert any(action == "by_hand" for action, _ in steps)
        assert all(isinstance(change, TextChange) and change.anchor.text for change in left)
        reject()
    assert without_approvals(spec).model_dump_json() == without_approvals(draft).model_dump_json()


def test_a_dismissed_change_is_known_in_other_case_spacing_and_quotation_marks():
    def change(replacement, dismissed=()):
        desk = Desk(Spec(model="main", instructions="Be brief."), CATALOGUE, [], dismissed)
        proposal = TextProposal(passage="Be brief.", replacement=replacement, rationale="")
        return vet(desk, proposal, 0).change

    dismissed = [change("Be “short”.")]

    assert change("Be short and kind.", dismissed).replacement == "Be short and kind."
    with pytest.raises(Unusable, match="dismissed before"):
        change('be  "short"', dismissed)
