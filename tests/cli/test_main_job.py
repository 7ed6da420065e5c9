import signal
import threading

from tests import shop
from tests.scripted.server import Fail, Hang, Say


def test_from_a_project_file_to_a_published_change_and_back(redraft, model_server):
    shop.write_project(redraft.cwd, model_server)
    file = redraft.cwd / "redraft.yaml"
    written = file.read_text()
    redraft("apply", "--publish")

    result = redraft.json("improve", "shop", "--yes")
    (suggestion,) = result["suggestions"]
    redraft("suggestion", "accept", suggestion["id"])
    refused = redraft("apply", expect=2)
    published = redraft.json("agent", "publish", "shop")
    redraft("pull")

    assert suggestion["quotes"][0]["text"] == shop.COMMENT
    assert (result["comparison"]["verdict"], result["comparison"]["cases"]) == ("BETTER", 8)
    assert result["refused"] == []
    assert result["cost_usd"] > 0
    assert "redraft pull" in refused.stderr
    assert published["version"] == 2
    assert file.read_text() == written.replace(shop.STALE, shop.CURRENT)
    assert redraft.json("apply", "--publish")["changes"] == []


def test_the_estimate_comes_first_and_needs_a_yes(redraft, api, model_server):
    shop.open_shop(api, model_server)

    refused = redraft("improve", "shop", expect=2)

    assert "at most $" in refused.stderr
    assert "--yes" in refused.stderr
    assert model_server.requests == []


def test_without_a_gain_it_shows_the_changes_and_how_to_take_them(redraft, api, model_server):
    comment = f"[red]\x1b[2J {shop.COMMENT}"
    shop.open_shop(api, model_server, runs=[shop.CONVERSATIONS[0] | {"comment": comment}])
    model_server.script = shop.script(agent=lambda body: "We ship to Canada.")

    shown = redraft("improve", "shop", "--yes").stdout

    assert f"- {shop.STALE}\n  + {shop.CURRENT}" in shown
    assert "NO_DIFFERENCE" in shown
    assert "anyway:\n  redraft suggestion accept sug_" in shown
    assert "[red]" in shown
    assert "\x1b" not in shown


def interrupt_at(redraft, server, question, how, reply):
    """Run `improve` until it asks this held-out question, and then send it a signal."""
    replies, reached, signalled = server.script, threading.Event(), threading.Event()

    def script(body):
        if question in str(body) and not signalled.is_set():
            reached.set()
            return reply(replies(body))
        return replies(body)

    server.script = script
    process = redraft.start("improve", "shop", "--yes")
    assert reached.wait(120)
    process.send_signal(how)
    process.communicate()
    signalled.set()
    return process.returncode


def test_ctrl_c_pauses_and_the_next_run_buys_nothing_again(redraft, api, model_server):
    shop.open_shop(api, model_server)

    code = interrupt_at(redraft, model_server, "parcel", signal.SIGINT, lambda r: Say(r, delay=1))
    result = redraft.json("improve", "shop", "--yes")

    assert code == 2
    assert result["comparison"]["verdict"] == "BETTER"
    answers = [body for body in model_server.requests if not shop.is_improver(body)]
    assert len(answers) == 3 + 3 + 7 * 6 + 2


def test_after_a_kill_it_resumes_without_reading_again(redraft, api, model_server):
    shop.open_shop(api, model_server)

    interrupt_at(redraft, model_server, "parcel", signal.SIGKILL, lambda reply: Hang())
    helper_calls = sum(map(shop.is_improver, model_server.requests))
    result = redraft.json("improve", "shop", "--yes")

    assert result["comparison"]["confirmed_fixes"] == 7
    assert sum(map(shop.is_improver, model_server.requests)) == helper_calls


def test_it_takes_over_from_a_command_that_dies_while_it_follows(redraft, api, model_server):
    shop.open_shop(api, model_server)
    replies, reached = model_server.script, threading.Event()
    model_server.script = lambda body: reached.set() or Hang()
    first = redraft.start("improve", "shop", "--yes")
    assert reached.wait(120)
    second = redraft.start("improve", "shop", "--yes")
    assert any("so far" in line for line in second.stderr)

    model_server.script = replies
    first.kill()
    first.communicate()

    assert "BETTER" in "".join(second.communicate(timeout=120))


def test_after_a_model_that_never_answered_is_mended_it_just_works(redraft, model_server):
    shop.write_project(redraft.cwd, model_server)
    replies, model_server.script = model_server.script, lambda body: Fail(401)
    redraft("apply", "--publish")
    redraft("improve", "shop", "--yes", expect=2)

    file, model_server.script = redraft.cwd / "redraft.yaml", replies
    file.write_text(file.read_text().replace("scripted", "another"))
    redraft("apply")

    assert redraft.json("improve", "shop", "--yes")["comparison"]["verdict"] == "BETTER"


def test_edit_dismiss_and_undo_from_the_terminal(redraft, api, model_server):
    agent = shop.open_shop(api, model_server).agent
    first, second = shop.propose(api, agent), shop.propose(api, agent, "Canada", "Mexico")

    redraft("suggestion", "edit", first, "--text", "No returns.")
    redraft("suggestion", "dismiss", second)
    redraft("suggestion", "undo", second)

    listed = redraft.json("suggestion", "list", "shop")["suggestions"]
    assert [each["state"] for each in listed] == ["edited", "waiting"]
    assert "+ No returns." in redraft("agent", "show", "shop").stdout
    assert redraft.json("suggestion", "accept", first, expect=2)["error"]["code"] == "CONFLICT"


def test_the_demo_shows_whatever_was_measured(redraft, api, model_server):
    shop.open_shop(api, model_server)
    model_server.script = lambda body: '{"findings": []}' if shop.is_improver(body) else "No idea."

    result = redraft.json(
        "demo", "--no-serve", "--model", "openai:x", "--base-url", model_server.url
    )

    assert result["answers_read"] > 0
    assert (result["suggestions"], result["comparison"]) == ([], None)
    assert api.query("{ modelProfiles { totalCount } }")["modelProfiles"]["totalCount"] == 2
