"""The code of docs/recipes.md, as it stands there."""

import os
import re
import subprocess
import sys

import pytest

from tests.chatting import make_bot
from tests.support import ROOT
from tests.web.serving import live, new_key, wait_until  # noqa: F401

NODE_MODULES = ROOT / "web/console/node_modules"
COMPLAINT = {"input": "Open?", "output": "No.", "rating": "DOWN", "comment": "We are."}


@pytest.fixture
def bot(api, model_server):
    return make_bot(api, model_server, "support")


@pytest.fixture
def start(api, live, tmp_path):  # noqa: F811
    """Starts a command in a folder with the recipes' files."""
    page = (ROOT / "docs/recipes.md").read_text()
    for name, code in re.findall(r"```\w+\n(?:#|//) (\S+)\n(.*?)```", page, re.DOTALL):
        (tmp_path / name).write_text(code)
    given = {
        "REDRAFT_URL": f"http://127.0.0.1:{live.port}",
        "REDRAFT_KEY": new_key(api, "operator"),
    }
    options = {"cwd": tmp_path, "env": os.environ | given, "stdout": subprocess.PIPE, "text": True}
    started = []

    def begin(*command):
        started.append(subprocess.Popen(command, **options))
        return started[-1]

    yield begin
    for process in started:
        process.kill()
        process.communicate()


def output_of(process):
    output, _ = process.communicate(timeout=120)
    assert process.returncode == 0, output
    return output


def test_the_python_app_asks_and_rates(api, bot, start, model_server):
    model_server.script = lambda body: "Within 14 days."
    app = start(sys.executable, "app.py")
    wait_until(lambda: api.work() or app.poll() is not None)

    assert output_of(app) == "Within 14 days.\n"
    (run,) = api.node(bot.id, "Agent", "runs { nodes { ratings { comment } } }")["runs"]["nodes"]
    assert run["ratings"] == [{"comment": "It is 30 days now."}]


@pytest.mark.skipif(not NODE_MODULES.exists(), reason="needs `npm ci` in web/console")
def test_the_typescript_client_is_generated_checked_and_run(api, bot, start, tmp_path):
    api.do("runsRecord", agent=bot.id, runs=[COMPLAINT])
    (tmp_path / "node_modules").symlink_to(NODE_MODULES)
    (tmp_path / "package.json").write_text('{"type": "module"}')
    use = """import { complaints } from "./client.js";
        console.log(...(await complaints(process.env.REDRAFT_URL, process.env.REDRAFT_KEY)));"""

    output_of(start("node_modules/.bin/graphql-codegen"))
    checking = ("--strict", "--skipLibCheck", "--module", "nodenext")
    output_of(start("node_modules/.bin/tsc", *checking, "client.ts"))
    assert output_of(start("node", "--input-type=module", "-e", use)) == "Open?: We are.\n"


def test_the_dashboard_shows_a_new_run(api, bot, start):
    dashboard = start(sys.executable, "dashboard.py")
    assert dashboard.stdout.readline() == "0 runs, 0 rated down\n"
    api.do("runsRecord", agent=bot.id, runs=[COMPLAINT])
    assert dashboard.stdout.readline() == "1 runs, 1 rated down\n"
