"""The example app in a process of its own, with a scripted model in place of its provider."""

import contextlib
import os
import runpy
import shutil
import subprocess
import sys

import httpx2

from tests import shop
from tests.chatting import calling
from tests.scripted.improver import Fix
from tests.scripted.server import question_of, system_of
from tests.servers import Remote
from tests.support import ROOT

EXAMPLE = ROOT / "examples" / "own-code"
SECRET = "a-made-up-signing-secret"
STALE, CURRENT = (f"Repairs are guaranteed for {months} months." for months in (3, 12))


def mechanic(body):
    question = question_of(body)
    if "R-2" in question:
        tool = "cancel_repair" if "cancel" in question else "repair_status"
        return calling((tool, {"ticket": "R-2"}))(body)
    topic = "guaranteed" if "guaranteed" in question else "open"
    return next(line for line in system_of(body).splitlines() if topic in line)


@contextlib.contextmanager
def running_app(**variables):
    command = [sys.executable, "-B", EXAMPLE / "app.py", "0"]
    with subprocess.Popen(
        command, env=os.environ | variables, stdout=subprocess.PIPE, text=True
    ) as process:
        try:
            url = process.stdout.readline().strip()
            with httpx2.Client(base_url=url, timeout=60, trust_env=False) as client:
                yield client
        finally:
            process.kill()


def install(redraft, model_url, app_url):
    """The example's project, with only its two addresses changed."""
    shutil.copytree(EXAMPLE, redraft.cwd, dirs_exist_ok=True)
    file = redraft.cwd / "redraft.yaml"
    scripted = f"base_url: {model_url}\n    input_price: 1\n    output_price: 1"
    text = file.read_text().replace("api_key_env: OPENAI_API_KEY", scripted)
    file.write_text(text.replace("http://127.0.0.1:8100", app_url))
    redraft.env |= {"BIKE_SHOP_SECRET": SECRET}
    redraft("apply", "--publish")


def test_the_app_is_improved_writes_nothing_in_evals_and_serves_the_change(
    redraft, servers, model_server
):
    fix = Fix(about="My receipt says 12 months.", old=STALE, new=CURRENT)
    model_server.script = shop.script(fix, agent=mechanic)
    url, key = servers.serve().url, redraft.json("key", "create", "--role", "builder")["key"]
    settings = {"REDRAFT_URL": url, "REDRAFT_KEY": key, "BIKE_SHOP_SECRET": SECRET}
    with running_app(OPENAI_BASE_URL=model_server.url, OPENAI_API_KEY="x", **settings) as app:
        install(redraft, model_server.url, str(app.base_url).rstrip("/"))
        result = redraft.json("improve", "bike-shop", "--yes")
        redraft("suggestion", "accept", result["suggestions"][0]["id"])
        redraft("agent", "publish", "bike-shop")
        status = app.post("/chat", json={"input": "How is R-2?"}).json()
        answer = app.post("/chat", json={"input": "Is it guaranteed?"}).json()
        app.post("/rate", json={"id": status["id"], "thumb": "down"}).raise_for_status()
        unsigned = app.post("/redraft", json={"eval": False, "input": "Please cancel R-2"})

    assert result["comparison"]["verdict"] == "BETTER"
    assert any("Please cancel repair R-2" in str(body) for body in model_server.requests)
    assert (status["output"], answer["output"]) == ("waiting for a part", CURRENT)
    assert unsigned.status_code == 401
    newest = "runs(rated: DOWN, first: 1) { nodes { version toolCalls { name } } }"
    runs = Remote(url, key).query(f'{{ agent(name: "bike-shop") {{ {newest} }} }}')["agent"]["runs"]
    assert runs["nodes"] == [{"version": 2, "toolCalls": [{"name": "repair_status"}]}]


def test_the_adapter_replays_what_was_recorded_and_blocks_what_is_not_known_to_read():
    isolated = runpy.run_path(EXAMPLE / "adapter.py")["isolated"]
    tools = [{"name": "look", "writes": False}, {"name": "pay", "writes": True}]
    recording = [{"name": "pay", "arguments": {"usd": 1}, "result": "paid"}]
    call = isolated(
        lambda *_: {"outcome": "executed"}, {"spec": {"tools": tools}, "recording": recording}
    )
    calls = [("pay", {"usd": 1}), ("pay", {"usd": 2}), ("undeclared", {}), ("look", {})]
    outcomes = [call(*each)["outcome"] for each in calls]
    assert outcomes == ["replayed", "unrecorded", "unrecorded", "executed"]
