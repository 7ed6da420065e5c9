import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from rules.knowledge import SearchSettings
from services.knowledge.bases import create_base
from tests import shop

CHANGES = "changes { added changed removed notes }"
FULL = {
    "key": "007",
    "input": "=SUM(1;2)\r\nand more",
    "history": [{"role": "user", "content": "Hi"}],
    "variables": {"name": "Ada"},
    "referenceAnswer": "107505301260286111",
    "counterExample": " ",
    "expectedToolCalls": {"calls": [{"name": "refund", "arguments": {"id": 7}}], "order": "exact"},
    "expectedDocuments": ["a, b.md"],
    "checks": [{"type": "equals", "value": "1.10"}],
    "tags": ["x|y"],
    "note": "",
    "mustPass": True,
    "keepWorking": True,
    "recording": [{"name": "find", "arguments": {"id": "007"}, "result": "", "outcome": "failed"}],
    "split": "HELD_OUT",
}


@pytest.fixture
def opened(api, model_server):
    return shop.open_shop(api, model_server, cases=[])


@pytest.fixture
def dataset(opened):
    return opened.dataset


def cases(api, dataset, selection="key", which="first: 1000"):
    found = api.node(dataset, "Dataset", f"cases({which}) {{ nodes {{ {selection} }} }}")
    return found["cases"]["nodes"]


def keys(api, dataset, which="first: 1000"):
    return [case["key"] for case in cases(api, dataset, "key", which)]


def load(api, dataset, text, name="cases.csv"):
    return api.do("datasetImport", CHANGES, id=dataset, file={"name": name, "text": text})


def reimported(api, dataset, form):
    content = api.do("datasetExport", "content", id=dataset, format=form)
    return load(api, dataset, content, f"export.{form.lower()}")


def test_each_change_is_a_version_and_earlier_ones_stay(api, dataset):
    new = [{"key": key, "input": f"{key}?", "note": "n"} for key in "abc"]
    api.do("casesCreate", dataset=dataset, cases=new)
    a, b, _ = cases(api, dataset, "id split")

    api.do("casesUpdate", dataset=dataset, cases=[{"id": a["id"], "input": "A!", "note": None}])
    api.do("casesRemove", dataset=dataset, cases=[b["id"]])

    now = cases(api, dataset, "input note split")
    assert now[0] == {"input": "A!", "note": None, "split": a["split"]}
    assert keys(api, dataset) == ["a", "c"]
    assert [c["input"] for c in cases(api, dataset, "input", "version: 1")] == ["a?", "b?", "c?"]
    versions = api.node(dataset, "Dataset", "versions { nodes { added changed removed } }")
    assert [[*v.values()] for v in versions["versions"]["nodes"]] == [
        [0, 0, 1],
        [0, 1, 0],
        [3, 0, 0],
    ]


def test_a_change_to_an_outdated_wording_is_a_conflict(api, dataset):
    api.do("casesCreate", dataset=dataset, cases=[{"key": "a", "input": "One?"}])
    (case,) = cases(api, dataset, "id")
    api.do("casesUpdate", dataset=dataset, cases=[case | {"note": "Mine."}])

    late = api.refusal("casesUpdate", dataset=dataset, cases=[case | {"note": "Theirs."}])
    taken = api.refusal("casesCreate", dataset=dataset, cases=[{"key": "a", "input": "Two?"}])

    assert late["code"] == taken["code"] == "CONFLICT"


@pytest.mark.parametrize(
    ("bad", "field"),
    [
        ({"input": " "}, "input"),
        ({"note": "No question."}, "input"),
        ({"input": "q", "checks": [{"type": "regex", "pattern": "("}]}, "checks"),
        ({"input": "q", "variables": [1]}, "variables"),
    ],
)
def test_one_bad_form_is_named_and_nothing_is_added(api, dataset, bad, field):
    refusal = api.refusal("casesCreate", dataset=dataset, cases=[{"input": "Fine?"}, bad])
    assert refusal["field"][:3] == ["cases", "1", field]
    assert keys(api, dataset) == []


@pytest.mark.parametrize("form", ["CSV", "JSONL"])
def test_an_export_makes_the_same_cases_in_another_dataset(api, opened, form):
    api.do("casesCreate", dataset=opened.dataset, cases=[FULL, {"input": "Plain?"}])
    other = api.do("datasetCreate", "dataset { id }", name="other", agent=opened.agent)["id"]

    load(
        api, other, api.do("datasetExport", "content", id=opened.dataset, format=form), f"x.{form}"
    )

    first, second = (
        api.do("datasetExport", "content", id=id, format="JSONL") for id in (opened.dataset, other)
    )
    assert first == second
    assert json.loads(second.splitlines()[0])["recording"] == FULL["recording"]
    assert keys(api, other, "keepWorking: true, split: HELD_OUT") == ["007"]


TEXT = st.text("a0 '\"=-,;\t\r\n[{\\\ufeff\x00\u2028é", max_size=6)
FORM = st.fixed_dictionaries(
    {"input": TEXT.filter(str.strip), "referenceAnswer": TEXT, "note": TEXT}
    | {"tags": st.lists(TEXT, max_size=2), "variables": st.dictionaries(TEXT, TEXT, max_size=1)}
)


@settings(max_examples=10, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(FORM, min_size=10, max_size=20))
def test_whatever_a_form_holds_imports_back_unchanged(api, dataset, forms):
    api.do("casesCreate", dataset=dataset, cases=forms)
    for form in ("CSV", "JSONL"):
        assert reimported(api, dataset, form) == {
            "added": 0,
            "changed": 0,
            "removed": 0,
            "notes": [],
        }


def test_two_files_that_both_count_from_zero_do_not_collide(api, dataset):
    load(api, dataset, "id,input\n0,One?\n1,Two?\n", "train.csv")
    for _ in range(2):
        load(api, dataset, "id,input\n0,Three?\n1,Four?\n", "test.csv")
    assert keys(api, dataset) == ["0", "1", "test-0", "test-1"]


def test_a_file_that_rewords_one_named_case_updates_it(api, dataset):
    load(api, dataset, "id,input,contains\nreturns,How lnog?,30\n")
    assert load(api, dataset, "id,input,contains\nreturns,How long?,30\n")["changed"] == 1


def test_a_file_with_a_bad_row_changes_nothing(api, dataset):
    file = {"name": "cases.csv", "text": "input,must_pass\nOne?,yes\nTwo?,perhaps\n"}
    assert "line 3" in api.refusal("datasetImport", id=dataset, file=file)["message"]
    assert api.node(dataset, "Dataset", "version") == {"version": 0}


def test_a_split_lasts_and_the_share_applies_to_future_cases(api, dataset):
    load(api, dataset, "id,input\n" + "".join(f"a{n},Early {n}?\n" for n in range(10)))
    early = keys(api, dataset, "split: HELD_OUT")

    api.do("datasetSettingsUpdate", id=dataset, settings={"heldOutShare": 0.2})
    load(api, dataset, "id,input\n" + "".join(f"b{n},Late {n}?\n" for n in range(10)))
    moved = load(api, dataset, f"id,input,split\n{early[0]},Early {early[0][1:]}?,train\n")

    held_out = keys(api, dataset, "split: HELD_OUT")
    assert (held_out[:5], len(held_out)) == (early, 7)
    assert "keep their split" in moved["notes"][0]


def test_cases_are_found_by_tag_and_text_and_tags_are_counted(api, dataset):
    new = [
        {"key": "a", "input": "Ärger (100%)?", "tags": ["größe", "fees", "fees"]},
        {"key": "b", "input": "Other?", "note": "ärger", "tags": [" fees ", ""]},
        {"key": "c", "input": "fees 1000"},
    ]
    api.do("casesCreate", dataset=dataset, cases=new)

    assert keys(api, dataset, 'tag: "fees"') == keys(api, dataset, 'text: "äRGER"') == ["a", "b"]
    assert keys(api, dataset, 'tag: "größe"') == keys(api, dataset, 'text: "(100%"') == ["a"]
    assert api.node(dataset, "Dataset", "tags { name cases }")["tags"] == [
        {"name": "fees", "cases": 2},
        {"name": "größe", "cases": 1},
    ]


def run_ids(api, agent):
    runs = api.node(agent, "Agent", "runs { nodes { id input } }")["runs"]["nodes"]
    return {run["input"]: run["id"] for run in runs}


def test_a_run_becomes_one_case_with_its_recording_and_no_credentials(api, model_server):
    call = {"name": "login", "arguments": {"password": "hunter2hunter2"}, "result": "Welcome"}
    runs = [shop.CONVERSATIONS[0] | {"tool_calls": [call]}, shop.CONVERSATIONS[1]]
    opened = shop.open_shop(api, model_server, runs=runs, cases=[])
    ids = [run_ids(api, opened.agent)[run["input"]] for run in runs]

    api.do("casesAddFromRuns", dataset=opened.dataset, runs=ids)
    again = api.do("casesAddFromRuns", CHANGES, dataset=opened.dataset, runs=ids)

    selection = (
        "referenceAnswer counterExample note sourceRun { id } recording { arguments result }"
    )
    down, up = cases(api, opened.dataset, selection)
    assert (down["counterExample"], down["note"]) == (shop.STALE, shop.COMMENT)
    assert (down["referenceAnswer"], up["referenceAnswer"]) == (None, "We ship to Canada.")
    assert (down["sourceRun"]["id"], down["recording"][0]["result"]) == (ids[0], "Welcome")
    assert "hunter2" not in json.dumps(down)
    assert again["added"] == 0


def test_a_bad_answer_cannot_be_kept_working(api, opened):
    bad = run_ids(api, opened.agent)["Can I send this back?"]
    refusal = api.refusal("casesAddFromRuns", dataset=opened.dataset, runs=[bad], keepWorking=True)
    assert refusal["field"] == ["keepWorking"]


def test_owning_a_dataset_gives_no_way_to_conversations_or_to_other_cases(api, opened):
    api.do("casesCreate", dataset=opened.dataset, cases=[{"input": "Theirs?"}])
    theirs = cases(api, opened.dataset, "id")[0]["id"]
    member = api.as_role("member")
    own = member.do("datasetCreate", "dataset { id }", name="own", agent=opened.agent)["id"]
    runs = [*run_ids(api, opened.agent).values()]

    assert member.refusal("casesAddFromRuns", dataset=own, runs=runs)["code"] == "FORBIDDEN"
    assert member.refusal("casesRemove", dataset=own, cases=[theirs])["code"] == "NOT_FOUND"
    refusal = member.refusal("casesRemove", dataset=opened.dataset, cases=[theirs])
    assert refusal["code"] == "FORBIDDEN"


def test_a_dataset_tests_an_agent_or_a_knowledge_base(api, opened):
    with api.store.writing(api.caller) as tx:
        base = create_base(tx, "handbook", settings=SearchSettings(keywords_only=True)).id

    made = api.do("datasetCreate", "dataset { id agent { id } }", name="find", knowledgeBase=base)

    assert made["agent"] is None
    listed = api.node(base, "KnowledgeBase", "datasets { nodes { name knowledgeBase { id } } }")
    assert listed["datasets"]["nodes"] == [{"name": "find", "knowledgeBase": {"id": base}}]
    assert api.refusal("knowledgeBaseDelete", id=base)["code"] == "CONFLICT"
    both = api.refusal("datasetCreate", name="both", agent=opened.agent, knowledgeBase=base)
    runs = api.refusal("casesAddFromRuns", dataset=made["id"], runs=["run_1"])
    assert both["code"] == runs["code"] == "INVALID"
