import tempfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cli.project.disk import replace_files
from cli.project.load import load_project
from cli.project.pull import pull_into
from rules.errors import Refusal
from rules.spec import Spec

COMMENTED = """\
# Our agents
agents:
    a:
        model: 'main'   # cheap
        instructions: |  # reviewed in May
            Be kind.

            Returns: 14 days.

        # Keep this low.
        model_settings: {temperature: 0.50, max_tokens: 500}
    b: {model: main}
"""
SHARED_FILE = """\
agents:
  a: {model: m, instructions_file: a.md}
  b:
    model: m
    instructions_file: ./a.md
"""
BOUND = """\
agents:
  a:
    model: m
    capabilities: [memory]
    mcp_servers: [shop]
    skills:
    - s  # since May
    tools:
      # Reads only.
      - name: x
        description: Old  # short
      - {name: y}
  b: {model: m, capabilities: {memory: true}}
"""
LAYOUTS = [
    BOUND,
    COMMENTED,
    "\ufeff" + COMMENTED.replace("\n", "\r\n"),
    SHARED_FILE,
    "agents:\n  b: {model: m}\n  a:\n    model: m\n    instructions: |\n      No final newline",
    "agents:\n  a:\n    model: m\n    instructions: |+\n      Kept\n\n\n  b:\n    model: m # c\n\n",
    "agents:\n  a:\n    instructions: >-\n      One\n      two\n    model: m\n"
    "  b:\n    model: m\n    instructions: |\n\n",
    "agents:\n  a:\n    instructions:  # c\n    model_settings:\n    model: m\n"
    "  b: {model: m, instructions: }",
    "agents:\n  a:\n    model: m\n    instructions:\n      one\n      two # c\n"
    "       # d\n  b: {model: m,}",
    "agents:\n  a: &a\n    model: m\n    instructions: Hi\n  b: *a # c\n",
    "agents:\n  a: &a\n    model: m\n    instructions_file: a.md\n  b:\n    <<: *a\n",
    "agents:\n  a:\n    model: m\n    instructions: &i |\n      Hi\n"
    "    model_settings: &s\n      top_p: 1\n"
    "  b:\n    model: m\n    instructions: *i\n    model_settings: *s\n"
    "datasets:\n  d: {agent: a, judge_instructions: *i}\n",
    '{"agents": {"a": {"model": "m", "instructions": "Hi"}, "b": {"model": "m"}}}',
]


def project_in(folder, text):
    (folder / "a.md").write_bytes(b"Shared\n")
    (folder / "redraft.yaml").write_bytes(text.encode())
    return folder / "redraft.yaml"


def specs(path):
    return {name: agent.spec for name, agent in load_project(path, {}).agents.items()}


def pull_drafts(path, drafts):
    return pull_into(path, {("agents", name): spec for name, spec in drafts.items()})


def pull(path, name="a", **changes):
    return pull_drafts(path, {name: Spec.parse(specs(path)[name].stored() | changes)})


@pytest.mark.parametrize("layout", LAYOUTS, ids=range(len(LAYOUTS)))
def test_pulling_what_is_there_changes_no_file(tmp_path, layout):
    path = project_in(tmp_path, layout)
    assert sorted(specs(path)) == ["a", "b"]
    assert pull_drafts(path, specs(path)) == []


@pytest.mark.parametrize(("bom", "newline"), [("", "\n"), ("\ufeff", "\r\n")])
def test_only_what_differs_changes(tmp_path, bom, newline):
    path = project_in(tmp_path, bom + COMMENTED.replace("\n", newline))
    settings = {"temperature": 0.5, "max_tokens": 900, "top_p": 0.9}
    text = "Be kind.\n\nReturns: 30 days.\n"
    assert pull(path, model="big", instructions=text, model_settings=settings, max_steps=3) == [
        path
    ]
    expected = COMMENTED.replace("'main'", "'big'").replace("14", "30")
    expected = expected.replace("500}", "900, top_p: 0.9}\n        max_steps: 3")
    assert path.read_bytes().decode() == bom + expected.replace("\n", newline)


def test_lists_keep_their_comments_and_short_forms(tmp_path):
    path = project_in(tmp_path, BOUND)
    tools = [{"name": "x", "description": "New"}, {"name": "y"}]
    capabilities = ["memory", "compaction"]
    pull(
        path,
        tools=tools,
        skills=["s", "t"],
        mcp_servers=["shop", "mail"],
        capabilities=capabilities,
    )
    expected = BOUND.replace("Old", "New").replace("May\n", "May\n    - t\n")
    expected = expected.replace("[shop]", "[shop, mail]").replace(
        "[memory]", "[memory, compaction]"
    )
    assert path.read_text() == expected


def test_folded_text_keeps_the_line_breaks_of_other_paragraphs(tmp_path):
    text = (
        "agents:\n  a:\n    instructions: >\n      Be\n      kind.\n\n      14 days.\n"
        "    model: m\n"
    )
    pull(path := project_in(tmp_path, text), instructions="Be kind.\n30 days.\n")
    assert path.read_text() == text.replace("14", "30")


def test_an_instructions_file_keeps_its_link_mode_and_line_endings(tmp_path):
    path = project_in(tmp_path, "agents:\n  a: {model: m, instructions_file: link.md}\n")
    (file := tmp_path / "a.md").write_bytes(b"\xef\xbb\xbfOld\r\n")
    file.chmod(0o640)
    (tmp_path / "link.md").symlink_to(file)
    assert pull(path, instructions="New\ntext\n") == [tmp_path / "link.md"]
    assert file.read_bytes() == b"\xef\xbb\xbfNew\r\ntext\r\n"
    assert file.stat().st_mode & 0o777 == 0o640


def test_an_agent_that_leaves_a_shared_file_gets_its_own(tmp_path):
    path = project_in(tmp_path, SHARED_FILE)
    assert pull(path, instructions="Mine") == [tmp_path / "a.a.md", path]
    assert [spec.instructions for spec in specs(path).values()] == ["Mine", "Shared\n"]


def test_a_key_added_to_an_anchor_is_set_back_where_it_is_merged(tmp_path):
    path = project_in(tmp_path, "agents:\n  a: &a\n    model: m\n  b:\n    <<: *a # same\n")
    pull(path, max_steps=3)
    assert path.read_text().endswith("max_steps: 3\n  b:\n    <<: *a # same\n    max_steps: 10\n")


def test_an_agent_that_the_file_lacks_is_refused(tmp_path):
    with pytest.raises(Refusal, match="has no agent 'c'"):
        pull_drafts(project_in(tmp_path, COMMENTED), {"c": Spec(model="m")})


def test_one_file_that_cannot_be_written_leaves_all_as_they_were(tmp_path):
    (tmp_path / "a").write_text("old")
    with pytest.raises(Refusal, match="cannot be written"):
        replace_files({tmp_path / "a": b"new", tmp_path / "gone/b": b"new"})
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


PIECES = [
    *" \n\n\n\t\r#'\"\\|-\a\x85\xa0\u2028\ufeff😀",
    "  ",
    "word",
    "a: b",
    "007",
    "null",
    "---",
    "{{x}}",
]
texts = st.lists(st.sampled_from(PIECES) | st.sampled_from(["\n", " ", "word"]), max_size=6).map(
    "".join
)
drafts = st.fixed_dictionaries(
    {"model": st.sampled_from(["m", "main", "1.10"]), "instructions": texts},
    optional={
        "description": texts,
        "skills": st.lists(st.sampled_from(["s", "007"]), unique=True),
        "mcp_servers": st.sampled_from([[], ["shop"], [{"name": "shop", "tools": ["x"]}, "mail"]]),
        "capabilities": st.sampled_from(
            [{}, ["memory"], {"memory": {"limit": 2}, "compaction": {}}]
        ),
        "tools": st.lists(
            st.fixed_dictionaries({"name": st.sampled_from("xy"), "description": texts}),
            unique_by=lambda tool: tool["name"],
        ),
        "model_settings": st.fixed_dictionaries(
            {}, optional={"temperature": st.floats(0, 2), "parallel_tool_calls": st.booleans()}
        ),
    },
).map(Spec.parse)


@given(
    st.sampled_from(LAYOUTS),
    st.lists(st.dictionaries(st.sampled_from("ab"), drafts, min_size=1), min_size=1, max_size=2),
)
def test_the_project_loads_as_exactly_what_was_pulled(layout, pulls):
    with tempfile.TemporaryDirectory() as folder:
        path = project_in(Path(folder), layout)
        for pulled in pulls:
            expected, datasets = specs(path) | pulled, load_project(path, {}).datasets
            pull_drafts(path, pulled)
            assert (specs(path), load_project(path, {}).datasets) == (expected, datasets)
        assert path.read_bytes().count(b"# c") >= layout.count("# c")
