from tests import shop


def test_a_save_based_on_an_old_revision_is_a_conflict(api, model_server):
    agent = shop.open_shop(api, model_server).agent
    api.do("agentDraftUpdate", id=agent, revision=1, spec={"instructions": "First."})

    refusal = api.refusal(
        "agentDraftUpdate", id=agent, revision=1, spec={"instructions": "Second."}
    )

    assert refusal["code"] == "CONFLICT"
    assert shop.instructions_of(api, agent) == "First."


def test_a_save_keeps_what_it_leaves_out(api, model_server):
    agent = shop.open_shop(api, model_server).agent
    selection = "agent { draft { spec { instructions modelSettings { temperature maxTokens } } } }"

    saved = api.do(
        "agentDraftUpdate",
        selection,
        id=agent,
        revision=1,
        spec={"modelSettings": {"temperature": 0}},
    )

    assert saved["draft"]["spec"] == {
        "instructions": shop.INSTRUCTIONS,
        "modelSettings": {"temperature": 0, "maxTokens": 100},
    }


def test_a_bad_value_is_refused_with_its_field(api, model_server):
    agent = shop.open_shop(api, model_server).agent

    refusal = api.refusal(
        "agentDraftUpdate", id=agent, revision=1, spec={"modelSettings": {"topP": 7}}
    )

    assert (refusal["code"], refusal["field"]) == ("INVALID", ["modelSettings", "topP"])
    assert api.refusal("agentCreate", name="b", spec={"model": "unknown"})["code"] == "INVALID"


def test_versions_are_frozen_and_can_be_compared(api, model_server):
    agent = shop.open_shop(api, model_server).agent
    for instructions in ("Second.", "Second.", "Third."):
        shop.write_instructions(api, agent, instructions)
        api.do("agentPublish", id=agent)
    shop.write_instructions(api, agent, "Draft.")

    found = api.node(
        agent,
        "Agent",
        """versions { nodes { number } }
        between: diff(old: 2, new: 3) { part lines { text } }
        ahead: diff(old: 3) { lines { text } }""",
    )

    assert [version["number"] for version in found["versions"]["nodes"]] == [3, 2, 1]
    assert found["between"] == [
        {"part": "instructions", "lines": [{"text": "Second."}, {"text": "Third."}]}
    ]
    assert found["ahead"] == [{"lines": [{"text": "Third."}, {"text": "Draft."}]}]


def test_variables_are_filled_and_other_braces_are_text(api, model_server):
    cases = [{"input": "Hi", "variables": {"name": "{{other}}"}, "contains": "x"}]
    instructions = 'Greet {{name}}. Reply like {"a": {}} or {0}.'
    opened = shop.open_shop(api, model_server, instructions=instructions, cases=cases)

    api.do("evalRunStart", dataset=opened.dataset, confirmedUsd="1")
    api.work()

    system = model_server.requests[0]["messages"][0]["content"]
    assert system == 'Greet {{other}}. Reply like {"a": {}} or {0}.'
