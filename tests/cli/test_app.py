import io
import re

from cli.output import agrees
from tests import shop


def test_it_tells_its_version(redraft):
    assert re.fullmatch(r"redraft \d+\.\d+\S*\n", redraft("--version").stdout)


def test_a_wrong_argument_is_answered_in_json_if_that_was_asked_for(redraft):
    error = redraft.json("key", "create", expect=2)["error"]

    assert error["code"] == "INVALID"
    assert "--role" in error["message"]


def test_closed_suggestions_are_listed_apart_even_in_a_narrow_encoding(redraft, api, model_server):
    agent = shop.open_shop(api, model_server).agent
    shop.propose(api, agent, replacement="Returns: 30 days \N{CHECK MARK}")
    api.do("suggestionAccept", id=shop.propose(api, agent, "Canada", "Mexico"))
    api.do("agentPublish", id=agent)
    redraft.env["PYTHONIOENCODING"] = "ascii"

    assert (
        "2 more: redraft suggestion list shop --all" in redraft("suggestion", "list", "shop").stdout
    )
    decided, rest = redraft("suggestion", "list", "shop", "--all").stdout.split("or closed (1)")
    assert "Decided (1)" in decided
    assert "+ Returns: 30 days ?" in rest


def test_publishing_says_what_production_serves(redraft, api, model_server):
    shop.write_instructions(api, shop.open_shop(api, model_server).agent, "Be brief.")

    assert "production serves v2" in redraft("agent", "publish", "shop").stdout


def test_a_question_shows_its_choices(monkeypatch, capsys):
    monkeypatch.setattr("sys.stdin", typed := io.StringIO("y\n"))
    typed.isatty = lambda: True

    assert agrees("Start?", yes=False)
    assert capsys.readouterr().err == "Start? [y/N] "


def test_suggestions_can_be_checked_on_a_suite(redraft, api, model_server):
    opened = shop.open_shop(api, model_server)
    api.do("suiteCreate", dataset=opened.dataset, name="gate")
    shop.propose(api, opened.agent)

    checked = redraft("suggestion", "check", "shop", "--suite", "gate", "--yes")

    assert "BETTER" in checked.stdout
    assert "gate would pass" in checked.stderr


def test_help_begins_with_the_first_steps_and_cuts_no_summary(redraft):
    listed = redraft("help").stdout

    assert listed.index("\n  init ") < listed.index("\n  improve ") < listed.index("\n  backup ")
    assert not re.search(r"\w\.\.\.\n", listed)
    assert "--text" in redraft("help", "suggestion", "edit").stdout


def test_agents_and_datasets_are_listed(redraft, api, model_server):
    agent = shop.open_shop(api, model_server).agent
    shop.propose(api, agent)

    assert redraft("agent", "list").stdout == f"{agent}  shop  v1, 1 suggestion waiting\n"
    (listed,) = redraft.json("dataset", "list")["datasets"]
    assert (listed["tests"], listed["cases"], listed["held_out"]) == ("shop", 11, 8)
