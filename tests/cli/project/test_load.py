from decimal import Decimal

import pytest

from cli.project.load import load_project
from rules.errors import Refusal

AGENT = "agents:\n  support:\n    model: main\n"
MODEL = "models:\n  main:\n    provider: openai\n    model: gpt-5-mini\n"
DATASET = "datasets:\n  questions:\n    agent: support\n"


@pytest.fixture
def load(tmp_path):
    def load(text, **environ):
        (tmp_path / "redraft.yaml").write_bytes(text.encode())
        return load_project(tmp_path / "redraft.yaml", environ)

    return load


def test_files_are_read_relative_to_the_project(load, tmp_path):
    (tmp_path / "prompts").mkdir()
    (tmp_path / "prompts/a.md").write_bytes(b"\xef\xbb\xbfBe {kind}.\r\n")
    (tmp_path / "runs.csv").write_text("input,output\nq,a\n")
    (tmp_path / "cases.csv").write_text("input,colour\nq,red\n")
    agent = (
        "    instructions_file: prompts\\a.md\n    runs: runs.csv\n    monthly_budget_usd: 0.10\n"
    )
    project = load(AGENT + agent + DATASET + "    cases: cases.csv\n    held_out_share: .25\n")
    agent, dataset = project.agents["support"], project.datasets["questions"]
    assert (agent.spec.instructions, agent.runs[0].output) == ("Be {kind}.\n", "a")
    assert agent.monthly_budget_usd == Decimal("0.10")
    assert (dataset.cases[0].content.input, dataset.settings.held_out_share) == ("q", 0.25)
    assert "'colour'" in project.notes[0]


def test_a_dataset_without_a_file_has_no_cases_rather_than_none_left(load):
    assert load(DATASET).datasets["questions"].cases is None


@pytest.mark.parametrize(
    "value", ["007", "NO", "1.10", "true", "1e3", "2026-01-01", "0x1F", "12:30"]
)
def test_unquoted_values_in_checks_stay_text(load, value):
    checks = (
        f"    checks:\n    - type: equals\n      value: {value}\n"
        f"    - {{type: json_schema, schema: {{maxItems: 2}}}}"
    )
    equals, schema = load(DATASET + checks).datasets["questions"].settings.checks
    assert (equals.value, schema.json_schema) == (value, {"maxItems": 2})


def test_anchors_and_merges_share_settings(load):
    project = load("x-base: &b {model: main, max_steps: 3}\nagents:\n  7: {<<: *b, max_steps: 4}\n")
    assert project.agents["7"].spec.stored() == {"model": "main", "max_steps": 4}


@pytest.mark.parametrize(
    ("lines", "key"),
    [
        ("", "usual"),
        ("    api_key_env: MINE\n", "mine"),
        ("    base_url: https://models.example/v1\n", None),
        ("    base_url: https://models.example/v1\n    api_key_env: MINE\n", "mine"),
    ],
)
def test_the_usual_key_goes_only_to_the_usual_address(load, lines, key):
    project = load(MODEL + lines, OPENAI_API_KEY="usual", MINE="mine\n")
    secret = project.models["main"].api_key
    assert (secret and secret.get_secret_value(), project.notes) == (key, ())


def test_a_provider_is_known_in_any_letter_case(load):
    assert load(MODEL.replace("openai", "OpenAI")).models["main"].provider == "openai"


def test_an_unset_variable_is_a_note(load):
    project = load(MODEL + "    api_key_env: MINE\n", OPENAI_API_KEY="usual")
    assert project.models["main"].api_key is None
    assert project.notes[0].startswith("MINE is not set")


@pytest.mark.parametrize("key", ["api_key", "api_key_env"])
def test_a_key_in_the_file_is_refused_and_not_repeated(load, key):
    with pytest.raises(Refusal, match=r"line 5.*environment variable") as caught:
        load(f"{MODEL}    {key}: sk-made-up\n")
    assert "sk-made-up" not in caught.value.message


BOMB = "x-0: &a0 [a, a]\n" + "".join(f"x-{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40))


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("# nothing\n", "has no models, agents or datasets"),
        ("agent: {a: 1}", "line 1, agent: unknown key; did you mean 'agents'?"),
        ("agents: [a]", "line 1, agents: must be a mapping"),
        ("agents: 5", "line 1, agents: must be a mapping"),
        ("agents:\n  my agent: {model: m}", "line 2, agents.my agent: use only letters"),
        ("agents:\n  a:\n", "line 2, agents.a.model: missing"),
        (
            AGENT + "    instruction_file: a",
            "line 4, agents.support.instruction_file: unknown key; "
            "did you mean 'instructions_file'?",
        ),
        (
            AGENT + "    model_settings:\n      temprature: 0",
            "line 5, agents.support.model_settings.temprature: unknown key; "
            "did you mean 'temperature'?",
        ),
        (AGENT + "    temperature: 0", "temperature: this key belongs under 'model_settings'"),
        (AGENT + "    system_prompt: Be kind.", "did you mean 'instructions'?"),
        (
            MODEL.replace("openai", "antropic"),
            "line 3, models.main.provider: unknown provider 'antropic'; did you mean 'anthropic'?",
        ),
        (MODEL.replace("openai", "lmstudio"), "use openai with a base_url"),
        (AGENT + "    mcp_servers: [[orders]]", "line 4, agents.support.mcp_servers.0"),
        (DATASET + "    checks: [[length]]", "line 4, datasets.questions.checks.0"),
        (AGENT + "    model: other", "line 4: 'model' is already set in line 3"),
        (AGENT + "    monthly_budget_usd: -1", "line 4, agents.support.monthly_budget_usd: "),
        (AGENT + "    instructions: {{name}}", "line 4: a key must be text"),
        (AGENT + "    instructions: Note: be kind", "line 4: not valid YAML"),
        (AGENT + "    instructions: !include a.md", "line 4: tags are not read"),
        (AGENT + "    instructions: a\n    instructions_file: redraft.yaml", "not both"),
        (AGENT + "    runs: gone.csv", "line 4, agents.support.runs: "),
        (AGENT + "\tmax_steps: 2", "line 4: not valid YAML"),
        (AGENT + "    description: \a", "line 4: YAML does not allow the character U+0007"),
        (AGENT + '    description: "\\U99999999"', "not valid YAML"),
        (AGENT + "---\n" + MODEL, "line 5: a second document"),
        (
            DATASET + "    checks:\n    - type: length\n      max: few",
            "line 6, datasets.questions.checks.0.max: ",
        ),
        ("x-a: &a [*a]", "not defined above"),
        ("x-a: " + "[" * 1000, "64 levels"),
        (BOMB, "more than 500,000 values"),
    ],
    ids=lambda value: value[-25:],
)
def test_a_fault_is_named_with_file_line_and_key(load, text, problem):
    with pytest.raises(Refusal, match=r"redraft\.yaml") as caught:
        load(text)
    assert problem in caught.value.message
