from hypothesis import given
from hypothesis import strategies as st

from rules.anchoring import Unusable
from rules.changes import applying
from rules.changes.catalogue import Catalogue, KnownTool
from rules.changes.kinds import TextChange
from rules.changes.vetting import Desk, is_editable, reworded, vet
from rules.errors import Refusal
from rules.evidence import SettingProposal, TextProposal
from rules.spec import Spec

LINES = ["Be brief.", "Be brief.", "Cafe\u0301 opens at 9.", "🚲 Bikes are free.", "- Greet."]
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


def play(spec, steps, by_hand):
    """Yields the draft and its changes before and after each decision."""
    changes = {}
    for order, (action, what) in enumerate(steps):
        try:
            if action == "propose":
                changes[str(order)] = vet(Desk(spec, CATALOGUE, [], []), what, order).change
            elif action == "by_hand" and by_hand:
                edited = spec.model_copy(
                    update={"instructions": f"Line {what}.\n{spec.instructions}"}
                )
                spec, changes = edited, applying.follow(spec, edited, changes)
            elif action != "by_hand" and changes:
                key = list(changes)[what % len(changes)]
                if not applying.fits(spec, changes[key]):
                    continue
                if action == "edit" and not changes[key].applied and is_editable(changes[key]):
                    changes[key] = reworded(spec, changes[key], "7")
                before, change = spec, changes[key]
                spec, changes = applying.toggle(spec, changes, key)
                yield before, change, spec, changes
        except (Unusable, Refusal):
            continue


def without_approvals(spec):
    return spec.model_copy(update={"approvals": ()})


@given(drafts, actions)
def test_a_decision_changes_nothing_but_its_own_part(draft, steps):
    for before, change, after, _ in play(draft, steps, by_hand=True):
        moved = {key for key in Spec.model_fields if getattr(before, key) != getattr(after, key)}
        assert set(before.approvals) <= set(after.approvals)
        if isinstance(change, TextChange):
            assert moved <= {"instructions"}
            assert after.instructions.startswith(before.instructions[: change.anchor.start])
            assert after.instructions.endswith(before.instructions[change.anchor.end :])
        else:
            own = getattr(change, "place", None) or getattr(change, "path", ["approvals"])[0]
            assert moved <= {own, "approvals"}


@given(drafts, actions, st.randoms(use_true_random=False))
def test_undoing_everything_restores_the_draft_approvals_aside(draft, steps, random):
    *_, (_, _, spec, changes) = [(None, None, draft, {}), *play(draft, steps, by_hand=False)]

    while applied := [k for k, c in changes.items() if c.applied and applying.fits(spec, c)]:
        spec, changes = applying.toggle(spec, changes, random.choice(applied))

    assert not any(change.applied for change in changes.values())
    assert without_approvals(spec).model_dump_json() == without_approvals(draft).model_dump_json()
