import asyncio
import json

import pytest
from typer.testing import CliRunner

from cli import session
from cli.app import app
from rules.accounts import Credentials
from rules.errors import Refusal
from services.access.sign_ins import sign_in
from tests.services.access.team import new_agent, with_key


@pytest.fixture
def run(api, monkeypatch):
    """A command in this process, with text on its standard input."""
    monkeypatch.setattr(session, "store", lambda: api.store)
    monkeypatch.setattr(session, "owner", lambda: api.caller)

    def invoke(line, typed=""):
        return CliRunner().invoke(app, line.split(), typed, catch_exceptions=False).stdout

    return invoke


def signs_in(store, password):
    given = Credentials(email="ann@example.com", password=password)
    return asyncio.run(sign_in(store, given, "test")).caller.role


def test_the_owner_is_set_up_once_and_a_lost_password_replaced(run, store):
    run("account setup ann@example.com --name Ann", "the first password\n")
    assert signs_in(store, "the first password") == "owner"
    with pytest.raises(Refusal, match="is set up"):
        run("account setup eve@example.com", "the first password\n")

    run("account reset-password Ann@example.com", "the second password\n")

    assert signs_in(store, "the second password") == "owner"
    with pytest.raises(Refusal, match="is wrong"):
        signs_in(store, "the first password")
    assert "/reset#token=" in run("account reset-password ann@example.com --link")


def test_a_narrowed_key_is_created_listed_and_revoked(run, api):
    agent = new_agent(api)
    line = "key create --role member --agent shop --permission runs:record --days 30 --json"
    made = json.loads(run(line))

    caller, listed = with_key(api, made["key"]).caller, run("key list")
    run(f"key revoke {made['id']}")

    assert (caller.only_resource, caller.only_permissions) == (agent, {"runs:record"})
    assert "active, member, only runs:record" in listed and made["key"] not in listed
    assert with_key(api, made["key"]) is None
    assert [each["state"] for each in json.loads(run("key list --json"))["keys"]] == ["revoked"]
