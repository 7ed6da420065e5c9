import logging

import pytest

from rules.errors import Refusal
from services.access import vault
from services.spending.profiles import load_model
from tests import shop
from tests.access.world import rows_of
from tests.scripted.server import Fail
from tests.services.access.team import PROFILE, outcome

KEY = "sk-made-up-0123456789abcdef"


def save(api, url, **more):
    return outcome(api, "modelProfileSave", name="main", profile=PROFILE | {"baseUrl": url} | more)


def connection_of(api):
    with api.store.reading(api.caller) as tx:
        return load_model(tx, "main").connection


def test_a_key_that_the_provider_echoes_is_in_no_row_or_log(api, model_server, caplog):
    caplog.set_level(logging.DEBUG)
    opened = shop.open_shop(api, model_server)
    save(api, model_server.url, apiKey=KEY, contextTokens=100_000)
    model_server.script = lambda body: Fail(401, {"error": {"message": f"Wrong key: {KEY}"}})

    report = shop.improve(api, opened.agent)
    api.do("evalRunStart", dataset=opened.dataset, confirmedUsd="9")
    api.work()

    assert connection_of(api).api_key == KEY
    assert "Wrong key" in report["reason"]
    with api.store.reading(None) as tx:
        told = [*rows_of(tx), caplog.text, str(report), str(model_server.requests)]
    assert KEY not in "".join([*told, repr(connection_of(api))])


def test_a_refusal_does_not_repeat_the_key(api):
    profile = PROFILE | {"apiKey": KEY, "baseUrl": f"https://me:{KEY}@models.example"}

    assert KEY not in str(api.refusal("modelProfileSave", name="main", profile=profile))


def test_a_changed_address_asks_for_the_key_again(api):
    save(api, "https://one.example/v1", apiKey=KEY)

    assert save(api, "https://one.example/v1", inputPrice="2") is None
    assert save(api, "https://two.example/v1") == save(api, None) == "INVALID"
    assert connection_of(api).api_key == KEY
    assert save(api, "https://two.example/v1", apiKey="") is None
    assert connection_of(api).api_key is None


def test_a_sealed_credential_opens_only_for_its_address(store):
    sealed = vault.seal(store, KEY, "https://one.example")

    assert vault.unseal(store, sealed, "https://one.example") == KEY
    with pytest.raises(Refusal):
        vault.unseal(store, sealed, "https://two.example")


@pytest.mark.parametrize("host", ["127.0.0.1", "10.0.0.7", "[::1]"])
def test_only_an_admin_saves_a_private_address(api, host):
    assert save(api.as_role("builder"), f"http://{host}/v1") == "INVALID"
    assert save(api.as_role("admin"), f"http://{host}/v1") is None


def test_nobody_saves_a_link_local_address(api):
    assert save(api, "http://169.254.0.1/v1") == "INVALID"


def test_an_address_that_a_builder_chose_loses_the_private_network(api):
    builder = api.as_role("builder")
    save(api, "https://inside.example/v1")

    save(builder, "https://inside.example/v1", inputPrice="2")
    assert connection_of(api).private_network
    save(builder, "https://other-inside.example/v1")
    assert not connection_of(api).private_network
