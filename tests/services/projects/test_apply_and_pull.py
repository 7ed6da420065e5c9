import pytest

from cli.project.load import load_project, open_document
from cli.project.pull import pull_into, written_in
from models.connections import McpServer
from rules.errors import Refusal
from services.agents.drafts import update_draft
from services.projects.apply import apply_project
from services.projects.pull import to_pull
from services.runs.connections import credential_of, remotes_named
from tests.scripted.embeddings import embeddings
from tests.services.knowledge.library import add, found

PROJECT = """\
models:
  main: {provider: openai, model: gpt-5-mini}
mcp_servers:
  shop: {url: "https://shop.example/mcp", api_key_env: SHOP_KEY}
endpoints:
  app: {url: "https://app.example/answer", secret_env: APP_SECRET}
knowledge:
  handbook:
    documents: docs/
    keywords_only: true
    metadata: {"hr/*": {team: hr}}
skills:
  returns:
    description: How to take an item back
    body_file: returns.md
context_files:
  tone:
    body: Be kind.  # reviewed
agents:
  support:
    model: main
    instructions: Help.
    specialists: [billing]
    knowledge: [handbook]
    skills: [returns]
    context_files: [tone]
    mcp_servers: [shop]
  billing: {model: main, endpoint: app}
datasets:
  finding: {knowledge: handbook}
"""
KEYS = {"SHOP_KEY": "made-up-key", "APP_SECRET": "a made-up secret of some length"}


class Folder:
    def __init__(self, api, root):
        self.api, self.root, self.file = api, root, root / "redraft.yaml"
        (root / "docs/hr").mkdir(parents=True)
        (root / "docs/cards.md").write_text("Block a lost card in the app.")
        (root / "docs/hr/pay.txt").write_text("A salary comes monthly.")
        (root / "returns.md").write_text("14 days\n")
        self.file.write_text(PROJECT)

    def edit(self, old, new):
        self.file.write_text(self.file.read_text().replace(old, new))

    def apply(self, force=False, environ=KEYS):
        project = load_project(self.file, environ)
        with self.api.store.writing(self.api.caller) as tx:
            return [(c.name, c.change) for c in apply_project(tx, project, force=force).changes]

    def pull(self, force=False):
        with self.api.store.writing(self.api.caller) as tx:
            pulled = to_pull(tx, written_in(open_document(self.file)), force)
            return [file.name for file in pull_into(self.file, pulled)]

    def id_of(self, kind, name):
        return self.api.query(f'{{ it: {kind}(name: "{name}") {{ id }} }}')["it"]["id"]

    def change_draft(self, **changes):
        key = self.id_of("agent", "support")
        with self.api.store.writing(self.api.caller) as tx:
            update_draft(tx, key, 1, changes)

    def change_context(self, body):
        self.api.do("contextFileUpdate", id=self.id_of("contextFile", "tone"), version=1, body=body)


@pytest.fixture
def project(api, tmp_path):
    folder = Folder(api, tmp_path / "own")
    assert len(folder.apply()) == 10
    return folder


@pytest.fixture(params=["draft", "context file"])
def changed(request, project):
    """The text in the file that was since changed in Redraft."""
    if request.param == "draft":
        project.change_draft(instructions="Theirs")
        return "Help."
    project.change_context("Theirs")
    return "Be kind."


def test_repeating_changes_nothing_and_keeps_stored_credentials(api, project):
    assert (project.apply(), project.apply(environ={}), project.pull()) == ([], [], [])
    with api.store.reading(api.caller) as tx:
        assert credential_of(tx, *remotes_named(tx, McpServer, ["shop"])) == "made-up-key"


@pytest.mark.parametrize("key", ["api_key", "secret"])
def test_a_credential_in_the_file_is_refused_and_not_repeated(project, key):
    project.edit(f"{key}_env: ", f"{key}: hunter2")
    with pytest.raises(Refusal, match="does not belong in this file") as refusal:
        project.apply()
    assert "hunter2" not in refusal.value.message


def test_the_documents_follow_the_folder_and_uploads_stay(api, project):
    add(api, project.id_of("knowledgeBase", "handbook"), "upload.md", "A parcel takes a day.")
    assert found(api, "salary card", {"team": "hr"}) == ["hr/pay.txt"]
    (project.root / "docs/hr/pay.txt").unlink()
    (project.root / "docs/cards.md").write_text("Freeze a stolen card.")
    (project.root / "docs/logo.png").write_bytes(b"png")
    assert project.apply() == [("handbook", "documents: 1 updated, 1 removed")]
    assert sorted(found(api, "salary stolen parcel")) == ["cards.md", "upload.md"]
    assert "'logo.png'" in load_project(project.file, KEYS).notes[-1]


def test_a_missing_folder_removes_nothing(project):
    project.edit("docs/", "dogs/")
    with pytest.raises(Refusal, match=r"line 9, knowledge.handbook.documents: .* cannot be read"):
        project.apply()


def test_a_document_replaced_in_redraft_is_overwritten_only_by_force(api, project):
    add(api, project.id_of("knowledgeBase", "handbook"), "cards.md", "Theirs", replace=True)
    with pytest.raises(Refusal, match="--force"):
        project.apply()
    assert project.apply(force=True) == [("handbook", "documents: 1 updated")]


def test_apply_keeps_a_change_made_in_redraft_and_then_changes_nothing(api, project, changed):
    (project.root / "docs/new.md").write_text("A parcel takes a day.")
    with pytest.raises(Refusal, match="changed in Redraft"):
        project.apply()
    assert found(api, "parcel") == []
    assert len(project.apply(force=True)) == 2


def test_pull_takes_a_change_made_in_redraft(project, changed):
    assert (project.pull(), project.apply()) == (["redraft.yaml"], [])
    assert project.file.read_text() == PROJECT.replace(changed, "Theirs")


def test_pull_keeps_an_edit_of_the_file(project, changed):
    project.edit(changed, "Mine")
    with pytest.raises(Refusal, match="both in the file and in Redraft"):
        project.pull()
    assert project.pull(force=True) == ["redraft.yaml"]


def test_an_edit_of_the_file_alone_is_applied_and_not_pulled_over(project):
    (project.root / "returns.md").write_text("30 days\n")
    assert (project.pull(), project.apply()) == ([], [("returns", "updated to v2")])


def test_pull_writes_body_files_and_adds_a_newly_bound_skill(api, project):
    api.do("skillUpdate", id=project.id_of("skill", "returns"), version=1, body="30 days\n")
    api.do("skillCreate", name="sizes", description="Which size", body="Ask.\nMeasure.\n")
    project.change_draft(skills=["returns", "sizes"])
    assert (project.pull(), project.apply()) == (["returns.md", "redraft.yaml"], [])
    assert (project.root / "returns.md").read_text() == "30 days\n"
    added = "  sizes:\n    description: Which size\n    body: |\n      Ask.\n      Measure.\n"
    assert added in project.file.read_text()


def test_a_dataset_tests_an_agent_or_a_knowledge_base(project):
    project.edit("{knowledge: handbook}", "{agent: support}")
    with pytest.raises(Refusal, match="belongs to another"):
        project.apply()
    project.edit("{agent: support}", "{agent: support, knowledge: handbook}")
    with pytest.raises(Refusal, match="either agent or knowledge"):
        project.apply()


def test_environments_and_suites_are_applied_once_and_survive_a_pull(project):
    releases = "    environments:\n      staging:\n"
    releases += "    suites:\n      gate: {dataset: asked, guards: true}\n"
    project.edit("  billing:", releases + "  billing:")
    project.edit("datasets:", "datasets:\n  asked: {agent: support, cases: cases.csv}")
    (project.root / "cases.csv").write_text("input,contains\nHow long?,14\n")
    created = [("support", "environment staging created"), ("support", "suite gate created")]
    assert project.apply()[-2:] == created
    project.change_draft(instructions="Theirs")
    assert (project.pull(), project.apply()) == (["redraft.yaml"], [])
    project.edit("guards:", "gaurds:")
    with pytest.raises(Refusal, match=r"suites.gate.gaurds: unknown key; did you mean 'guards'"):
        project.apply()


def test_the_command_embeds_once_the_estimate_is_confirmed(api, redraft, model_server):
    model_server.script = embeddings
    folder = Folder(api, redraft.cwd)
    folder.edit("keywords_only: true", "embedding_model: main")
    priced = f"vectors, base_url: '{model_server.url}', input_price: 1, output_price: 0"
    folder.edit("gpt-5-mini", priced)
    redraft.env |= KEYS
    assert "Embedding 2 passages will likely cost" in redraft("apply", expect=2).stderr
    assert (found(api, "card"), model_server.requests) == (["cards.md"], [])
    assert redraft.json("apply", "--yes")["changes"] == []
    assert found(api, "wage") == ["hr/pay.txt"]
