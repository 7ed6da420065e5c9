from datetime import timedelta

import pytest
from sqlmodel import update
from websockets.exceptions import ConnectionClosed

from models.access import Link, PasswordAttempt, SignIn
from models.columns import now
from rules.errors import Refusal
from services.access import passwords
from services.access.people import reset_link
from services.access.setup import first_start_link, sign_in_link
from tests.access.world import rows_of
from tests.web.browser import PASSWORD, Browser, set_up, sign_in
from tests.web.serving import live
from tests.web.sockets import opened
from web.auth import COOKIE

__all__ = ["live"]

OWNER = {"email": "ann@example.com", "password": PASSWORD, "name": "Ann"}
ANOTHER = "another made-up password"


@pytest.fixture
def ann(live, store):
    return set_up(live, store)


def age(store, table, **values):
    with store.writing(None) as tx:
        tx.db.exec(update(table).values(**values))


def test_the_first_link_sets_up_the_owner_once(live, store):
    first, second = (first_start_link(store, "https://redraft.example") for _ in range(2))
    ann = Browser(live)

    assert first.startswith("https://redraft.example/setup#token=")
    assert ann.follow(first, "setup", **OWNER | {"password": "short"}).status_code == 400
    assert ann.follow(first, "setup", **OWNER, organisation="Shop").status_code == 200

    assert ann.viewer("role organisation { name } member { name email }") == {
        "role": "OWNER",
        "organisation": {"name": "Shop"},
        "member": {"name": "Ann", "email": "ann@example.com"},
    }
    thief = OWNER | {"email": "eve@example.com"}
    assert Browser(live).follow(first, "setup", **thief).status_code == 403
    assert Browser(live).follow(second, "setup", **thief).status_code == 409
    assert first_start_link(store, "") is None


def test_the_cookie_is_kept_from_scripts_and_stored_as_a_hash(live, store, ann):
    store.settings.public_url = "https://redraft.example"

    response = Browser(live).auth("sign-in", email=" Ann@Example.com", password=PASSWORD)

    flags = set(response.headers["set-cookie"].split("; "))
    assert {"HttpOnly", "SameSite=lax", "Secure"} <= flags
    with store.reading(None) as tx:
        stored = "".join(rows_of(tx))
    assert "$argon2id$" in stored
    assert PASSWORD not in stored and ann.cookies[COOKIE] not in stored


def test_a_wrong_password_and_an_unknown_address_are_answered_alike(live, ann, monkeypatch):
    monkeypatch.setattr(passwords, "TRIES_PER_PAIR", 2)

    def tries(email):
        answers = [Browser(live).auth("sign-in", email=email, password="wrong") for _ in range(3)]
        return [(each.status_code, each.text, each.headers.get("retry-after")) for each in answers]

    known = tries("ann@example.com")

    assert known == tries("nobody@example.com")
    assert [(status, wait) for status, _, wait in known] == [(403, None), (403, None), (429, "900")]


@pytest.mark.parametrize("limit", ["TRIES_PER_PAIR", "TRIES_PER_EMAIL", "TRIES_PER_CLIENT"])
def test_past_a_limit_even_the_right_password_waits(live, store, ann, monkeypatch, limit):
    monkeypatch.setattr(passwords, limit, 1)
    browser = sign_in(live)
    browser.auth("sign-in", email=OWNER["email"], password="wrong")

    assert browser.auth("sign-in", email=OWNER["email"], password=PASSWORD).status_code == 429
    age(store, PasswordAttempt, created_at=now() - timedelta(minutes=16))
    assert sign_in(live).signed_in


def test_a_post_with_the_cookie_needs_that_sign_ins_token(live, ann):
    own = ann.csrf
    assert ann.send("GET", "/auth/session").json()["csrfToken"] == own
    assert ann.viewer("csrfToken") == {"csrfToken": own}

    for ann.csrf in ("", sign_in(live).csrf):
        assert ann.post("{ cursor }").status_code == 403


def socket_from(browser, origin):
    cookie = {"cookie": f"{COOKIE}={browser.cookies[COOKIE]}"}
    return opened(browser.live, origin=origin, additional_headers=cookie)


@pytest.mark.parametrize(
    "origin", ["https://elsewhere.example", "http://127.0.0.1:1", "null", None]
)
def test_a_websocket_with_the_cookie_is_refused_from_another_origin(ann, origin):
    with socket_from(ann, origin) as socket, pytest.raises(ConnectionClosed):
        socket.send("connection_init")
        socket.receive()


def test_signing_out_ends_that_sign_in_and_its_subscriptions(live, ann):
    elsewhere = sign_in(live)
    with socket_from(ann, ann.origin) as socket:
        socket.send("connection_init")
        assert socket.receive() == {"type": "connection_ack"}
        socket.subscribe(
            "subscription($a: String) { organisationChanged(after: $a) { kind } }",
            a=ann.query("{ cursor }")["cursor"],
        )

        ann.do("signOut")

        with pytest.raises(ConnectionClosed):
            while socket.receive()["type"] != "next":
                pass
    assert (ann.signed_in, elsewhere.signed_in) == (False, True)


def test_a_sign_in_expires(store, ann):
    age(store, SignIn, expires_at=now())

    assert ann.post("{ cursor }").status_code == 401


def test_another_site_cannot_sign_a_visitor_in(live, ann):
    body = f'{{"email": "ann@example.com", "password": "{PASSWORD}"}}'
    form = {"content-type": "text/plain"}
    foreign = {"content-type": "application/json", "origin": "https://elsewhere.example"}

    for headers in (form, foreign):
        assert ann.send("POST", "/auth/sign-in", content=body, headers=headers).status_code == 403


@pytest.mark.parametrize(
    ("body", "status"),
    [
        ("{", 400),
        ("[]", 400),
        ('{"token": 1}', 400),
        ('{"token": "\\ud800"}', 400),
        pytest.param("[" * 9000, 400, id="deep"),
        pytest.param(" " * 20000, 413, id="large"),
    ],
)
def test_a_bad_body_is_refused(live, body, status):
    headers = {"content-type": "application/json"}
    response = Browser(live).send("POST", "/auth/link", content=body, headers=headers)
    assert response.status_code == status


def test_changing_the_password_ends_other_sign_ins_and_links(live, store, ann):
    elsewhere, link = sign_in(live), reset_link(store, OWNER["email"], "")

    assert ann.refusal("passwordChange", current="wrong", password=ANOTHER)["code"] == "FORBIDDEN"
    ann.do("passwordChange", current=PASSWORD, password=ANOTHER)

    assert (ann.signed_in, elsewhere.signed_in) == (True, False)
    assert elsewhere.auth("sign-in", email=OWNER["email"], password=PASSWORD).status_code == 403
    assert elsewhere.follow(link, "reset", password=PASSWORD).status_code == 403
    assert sign_in(live, password=ANOTHER).signed_in


def test_a_reset_link_replaces_the_password_once(live, store, ann):
    link, browser = reset_link(store, OWNER["email"], ""), Browser(live)

    assert browser.follow(link, "link").status_code == 403
    assert browser.follow(link, "reset", password=ANOTHER).status_code == 200

    assert (ann.signed_in, browser.signed_in) == (False, True)
    assert Browser(live).follow(link, "reset", password=PASSWORD).status_code == 403
    assert sign_in(live, password=ANOTHER).signed_in


def test_a_sign_in_link_works_once_and_expires(live, store):
    link, late = (sign_in_link(store, "", "/agents/shop") for _ in range(2))
    browser = Browser(live)

    assert browser.follow(link, "link").json()["next"] == "/agents/shop"
    assert browser.viewer("role") == {"role": "OWNER"}
    assert Browser(live).follow(link, "link").status_code == 403
    age(store, Link, expires_at=now())
    assert Browser(live).follow(late, "link").status_code == 403


@pytest.mark.parametrize("path", ["https://a.example", "//a.example", "/\\a.example", "/\t/a"])
def test_a_sign_in_link_leads_to_no_other_site(store, path):
    with pytest.raises(Refusal, match="path on this server"):
        sign_in_link(store, "", path)
