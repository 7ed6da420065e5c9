import re
from datetime import timedelta

import pytest

from models.access import SignIn
from models.columns import now
from services.access.callers import access_changed, hash_secret
from tests.subscriptions.watching import WATCH_ALL
from tests.web.sockets import opened
from web import graphiql
from web.auth import COOKIE

COOKIES = {"cookie": f"{COOKIE}=made-up"}
BUILT = all(path.exists() for path in graphiql._FILES.values())


@pytest.fixture
def sign_in(api, live):
    """`live.http` becomes a browser in which the owner is signed in."""
    row = SignIn(
        member_id=api.caller.member_id,
        secret_hash=hash_secret("made-up"),
        expires_at=now() + timedelta(hours=1),
    )
    with api.store.writing(api.caller) as tx:
        tx.add(row)
    live.http.headers = COOKIES
    return row.id


def test_a_post_without_its_csrf_token_is_forbidden(live, sign_in):
    response = live.http.post(live.url, json={"query": "{ cursor }"})
    assert response.status_code == 403
    assert response.json()["errors"][0]["extensions"]["code"] == "FORBIDDEN"


@pytest.mark.parametrize(("site", "status"), [("same-origin", 200), ("same-site", 403)])
def test_only_our_own_pages_subscribe_by_get(live, sign_in, site, status):
    headers = {"accept": "text/event-stream", "sec-fetch-site": site}
    with live.http.stream("GET", live.url, params={"query": WATCH_ALL}, headers=headers) as stream:
        assert stream.status_code == status


def test_a_socket_from_another_origin_is_closed(live, sign_in):
    with opened(live, origin="https://other.example", additional_headers=COOKIES) as socket:
        socket.send("connection_init")
        assert socket.close_code() == 4403


def test_a_socket_ends_with_its_sign_in(api, live, sign_in):
    origin = live.url.removesuffix("/graphql")
    with opened(live, origin=origin, additional_headers=COOKIES) as socket:
        socket.send("connection_init")
        assert socket.receive() == {"type": "connection_ack"}
        with api.store.writing(api.caller) as tx:
            tx.db.delete(tx.db.get_one(SignIn, sign_in))
            access_changed(tx)
        assert socket.close_code() == 4403


def test_graphiql_is_not_for_strangers(live):
    headers = {"accept": "text/html", "authorization": ""}
    assert live.http.get(live.url, headers=headers).status_code == 401


@pytest.mark.skipif(not BUILT, reason="needs `npm ci` in web/graphiql")
def test_graphiql_has_its_files_from_this_server_and_a_token_that_works(live, sign_in):
    page = live.http.get(live.url, headers={"accept": "text/html"})
    files = re.findall(r'(?:src|href)="(?!data:)(.*?)"', page.text)
    assert files == [name for name in files if name.startswith("graphiql/")]
    assert [live.http.get(page.url.join(name)).status_code for name in files] == [200] * 6
    headers = {"x-csrf-token": re.search(r'data-csrf-token="(.*?)"', page.text)[1]}
    assert "data" in live.http.post(live.url, json={"query": "{ cursor }"}, headers=headers).json()
