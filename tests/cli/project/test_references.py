import pytest

from cli.project.finding import project_file
from cli.project.load import open_document, project_in
from cli.project.references import check_references
from rules.errors import Refusal
from tests import shop

MODELS = "models:\n  fast: {provider: openai, model: gpt-5-mini}\n"
AGENT = MODELS + "agents:\n  support:\n    model: fast\n"


@pytest.fixture
def check(api, tmp_path):
    def check(text):
        (tmp_path / "redraft.yaml").write_text(text)
        document = open_document(tmp_path / "redraft.yaml")
        with api.store.reading(api.caller) as tx:
            check_references(tx, document, project_in(document, {}))

    return check


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        (AGENT.replace("l: fast", "l: fsat"), r"line 5, .*model: 'fsat' .* did you mean 'fast'\?"),
        (AGENT.replace("l: fast", "l: gpt-5"), "under 'models' nor in Redraft; this file has fast"),
        (AGENT + "    skills: [refunds]\n", "line 6, agents.support.skills: 'refunds'"),
        (AGENT + "    mcp_servers: [orders]\n", "'orders' is neither under 'mcp_servers'"),
        (AGENT + "datasets:\n  q: {agent: suport}\n", "line 7, .* did you mean 'support'"),
    ],
)
def test_a_name_that_points_nowhere_is_refused_with_its_line(check, text, problem):
    with pytest.raises(Refusal, match=problem):
        check(text)


def test_a_name_may_point_to_what_only_redraft_has(check, api, model_server):
    text = "datasets:\n  more: {agent: shop, judge_model: main}\n"
    with pytest.raises(Refusal):
        check(text)
    shop.open_shop(api, model_server, runs=(), cases=())
    check(text)


def test_a_folder_stands_for_its_project_file(tmp_path):
    (tmp_path / "redraft.yaml").touch()
    assert project_file(tmp_path) == tmp_path / "redraft.yaml"


@pytest.mark.parametrize("near", ["here/redraft.yml", "here/mine/redraft.yaml", "redraft.yaml"])
def test_in_the_wrong_folder_a_near_project_file_is_named(tmp_path, near):
    (tmp_path / "here/mine").mkdir(parents=True)
    (tmp_path / near).touch()
    with pytest.raises(Refusal) as caught:
        project_file(tmp_path / "here")
    assert f"Did you mean {tmp_path / near}?" in caught.value.message
