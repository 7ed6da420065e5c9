from tests import shop
from tests.scripted.case_writer import case_writer_replies
from tests.scripted.server import Fail


def test_a_first_set_is_confirmed_resumed_and_looked_through(api, redraft, model_server):
    shop.open_shop(api, model_server, cases=[])
    asked = redraft("dataset", "generate", "shop", expect=2)
    assert "1 rated-down answer, 2 ordinary runs" in asked.stderr
    assert model_server.requests == []

    model_server.script = lambda body: Fail(401)
    assert "goes on from here" in redraft("dataset", "generate", "shop", "-y", expect=2).stderr
    model_server.script = case_writer_replies()
    assert redraft.json("dataset", "generate", "shop", "-y")["cases"] == 3

    down, wrong, kept = api.query("""{ dataset(name: "shop-questions") {
        cases { nodes { key } } } }""")["dataset"]["cases"]["nodes"]
    redraft("dataset", "confirm", "shop-questions", kept["key"])
    redraft("dataset", "remove", "shop-questions", wrong["key"])
    shown = redraft("dataset", "show", "shop-questions", "--unreviewed").stdout
    assert shown.startswith(down["key"]) and shown.endswith("1 case\n")
    assert f"Criterion: The answer heeds this: {shop.COMMENT}" in shown


def test_an_export_imports_back_unchanged_and_never_for_another_agent(api, redraft, model_server):
    shop.open_shop(api, model_server)
    api.do("agentCreate", name="other", spec={"model": "main"})
    (redraft.cwd / "out.csv").write_text(redraft("dataset", "export", "questions").stdout)

    again = redraft.json("dataset", "import", "questions", "out.csv")
    refused = redraft("dataset", "import", "questions", "out.csv", "--agent", "other", expect=2)

    assert (again["version"], again["added"], again["changed"]) == (1, 0, 0)
    assert "does not test 'other'" in refused.stderr
