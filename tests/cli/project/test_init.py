import pytest

from cli.project.init import write_starter
from cli.project.load import load_project
from rules.errors import Refusal


def test_the_starter_has_evidence_and_enough_cases_to_hold_out(tmp_path):
    written = write_starter(tmp_path / "new")
    project = load_project(tmp_path / "new/redraft.yaml", {"OPENAI_API_KEY": "made-up"})
    assert sorted(written) == sorted((tmp_path / "new").iterdir())
    assert {run.rating for run in project.agents["support"].runs} == {"up", "down"}
    assert len(project.datasets["support-questions"].cases) >= 12
    assert project.notes == ()


def test_nothing_is_written_if_one_file_exists(tmp_path):
    (tmp_path / "redraft.yaml").write_text("mine")
    with pytest.raises(Refusal, match=r"already has redraft\.yaml"):
        write_starter(tmp_path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["mine"]
