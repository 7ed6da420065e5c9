from tests import shop

CHECK = """caseCount sides { name } comparison { verdict }
    results { nodes { exclusion case { key } } }"""


def check(api, agent):
    run = api.do("suggestionsCheck", "evalRun { id }", agent=agent, confirmedUsd="5")
    api.work()
    return api.node(run["id"], "EvalRun", CHECK)


def left_out(run):
    return {r["case"]["key"]: r["exclusion"] for r in run["results"]["nodes"] if r["exclusion"]}


def test_a_check_against_a_moved_draft_is_named_after_it(api, model_server):
    agent = shop.open_shop(api, model_server).agent
    shop.write_instructions(api, agent, shop.INSTRUCTIONS + "Be brief.\n")
    shop.propose(api, agent)
    shop.propose(api, agent, "Be brief.", "Be kind.")

    run = check(api, agent)

    assert [side["name"] for side in run["sides"]] == ["draft", "draft + 2 suggestions"]
    assert run["comparison"]["verdict"] == "BETTER"
    assert not any("When must I" in str(body) for body in model_server.requests)


def test_copies_of_what_was_read_are_left_out_and_labelled(api, model_server):
    copies = [
        {"id": "of-training", "input": "when must i RETURN a lamp", "contains": "30"},
        {"id": "of-chat", "input": "Can I send this back", "contains": "30"},
        {"id": "no-check", "input": "Anything goes?"},
    ]
    cases = shop.CASES + [case | {"split": "held_out"} for case in copies]
    agent = shop.open_shop(api, model_server, cases=cases).agent

    run = shop.improve(api, agent)["check"]

    assert run["caseCount"] == 8
    assert left_out(run) == {
        "of-training": "COPIES_TRAINING",
        "of-chat": "COPIES_EVIDENCE",
        "no-check": "NOT_GRADABLE",
    }


def test_a_change_is_not_measured_on_a_test_answer_that_it_quotes(api, model_server):
    opened = shop.open_shop(api, model_server)
    api.do("evalRunStart", dataset=opened.dataset, confirmedUsd="5")
    api.work()
    runs = api.node(opened.agent, "Agent", "runs(source: EVAL) { nodes { id input } }")["runs"]
    quoted = next(run for run in runs["nodes"] if run["input"] == "How long to return a desk?")
    shop.propose(api, opened.agent, quotes=[{"run": quoted["id"], "text": "14 days"}])

    assert left_out(check(api, opened.agent)) == {"held_out-desk": "COPIES_EVIDENCE"}


def test_a_check_is_refused_while_suggestions_collide_or_no_longer_fit(api, model_server):
    agent = shop.open_shop(api, model_server).agent
    first, _ = shop.propose(api, agent), shop.propose(api, agent, "14 days", "a month")

    colliding = api.refusal("suggestionsCheck", agent=agent, confirmedUsd="5")
    api.do("suggestionAccept", id=first)
    unfitting = api.refusal("suggestionsCheck", agent=agent, confirmedUsd="5")

    assert (colliding["code"], unfitting["code"]) == ("CONFLICT", "NO_LONGER_FITS")


def test_a_harmful_change_is_called_worse(api, model_server):
    agent = shop.open_shop(api, model_server, instructions=shop.CURRENT + "\n").agent
    shop.propose(api, agent, shop.CURRENT, shop.STALE)

    assert check(api, agent)["comparison"]["verdict"] == "WORSE"


def test_a_check_is_the_drafts_test_only_while_the_draft_equals_what_it_checked(api, model_server):
    agent = shop.open_shop(api, model_server).agent
    suggestion = shop.propose(api, agent, expectedEffect="Right dates.")
    check(api, agent)

    def state():
        return api.node(agent, "Agent", "draftTest { state }")["draftTest"]["state"]

    states = [state()]
    api.do("suggestionAccept", id=suggestion)
    states.append(state())
    further = shop.propose(api, agent, "", "Be brief.")
    check(api, agent)
    api.do("suggestionAccept", id=further)

    assert [*states, state()] == ["UNTESTED", "TESTED", "OUT_OF_DATE"]
    _, first = api.node(
        agent, "Agent", "checks { nodes { summary suggestions { expectedEffect } } }"
    )["checks"]["nodes"]
    assert "7" in first["summary"]
    assert first["suggestions"] == [{"expectedEffect": "Right dates."}]


def test_the_check_command_prints_the_verdict(redraft, api, model_server):
    shop.propose(api, shop.open_shop(api, model_server).agent)

    assert redraft.json("suggestion", "check", "shop", "--yes")["comparison"]["verdict"] == "BETTER"


def test_a_check_on_a_suite_says_how_it_would_judge_and_leaves_no_trace_in_it(api, model_server):
    opened = shop.open_shop(api, model_server)
    suite = api.do("suiteCreate", "suite { id }", dataset=opened.dataset, name="smoke")["id"]
    shop.propose(api, opened.agent, "We ship to Canada.", "We ship nowhere.")

    api.do("suggestionsCheck", agent=opened.agent, suite=suite, confirmedUsd="5")
    api.do("suiteUpdate", id=suite, settings={"allowedRegressions": 9})
    api.work()

    (found,) = api.node(opened.agent, "Agent", "checks { nodes { summary } }")["checks"]["nodes"]
    assert found["summary"] == "smoke would fail: 1 confirmed regression, with 0 allowed."
    assert api.node(suite, "Suite", "runs { totalCount }") == {"runs": {"totalCount": 0}}
    assert "smoke" not in str(api.query("{ notifications { nodes { title } } }"))
