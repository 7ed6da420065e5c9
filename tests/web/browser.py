"""A person's browser: a cookie jar, and a page that knows the CSRF token."""

import httpx2

from services.access.setup import first_start_link
from tests.support import Api

PASSWORD = "a made-up password"


class Browser(Api):
    """Has the ways of `Api`, over HTTP with a cookie."""

    def __init__(self, live):
        self.live = live
        self.origin = f"http://127.0.0.1:{live.port}"
        self.cookies = httpx2.Cookies()
        self.csrf = ""

    def send(self, method, path, **options):
        request = httpx2.Request(method, self.origin + path, cookies=self.cookies, **options)
        response = self.live.http.send(request)
        self.cookies.extract_cookies(response)
        self.live.http.cookies.clear()
        return response

    def auth(self, page, **body):
        response = self.send("POST", f"/auth/{page}", json=body)
        self.csrf = response.json().get("csrfToken", self.csrf)
        return response

    def follow(self, link, page, **body):
        return self.auth(page, token=link.partition("#token=")[2], **body)

    def post(self, query, /, **variables):
        body = {"query": query, "variables": variables}
        return self.send("POST", "/graphql", json=body, headers={"x-csrf-token": self.csrf})

    def query(self, query, /, **variables):
        answer = self.post(query, **variables).json()
        assert "errors" not in answer, answer
        return answer["data"]

    def viewer(self, selection):
        return self.query(f"{{ viewer {{ {selection} }} }}")["viewer"]

    @property
    def signed_in(self):
        return self.send("GET", "/auth/session").json()["signedIn"]


def set_up(live, store):
    ann = Browser(live)
    link = first_start_link(store, ann.origin)
    given = {
        "email": "ann@example.com",
        "password": PASSWORD,
        "name": "Ann",
        "organisation": "Shop",
    }
    assert ann.follow(link, "setup", **given).status_code == 200
    return ann


def sign_in(live, email="ann@example.com", password=PASSWORD):
    browser = Browser(live)
    assert browser.auth("sign-in", email=email, password=password).status_code == 200
    return browser


def join(inviter, name, role):
    link = inviter.do("invitationCreate", "link", email=f"{name}@example.com", role=role)
    newcomer = Browser(inviter.live)
    assert newcomer.follow(link, "invite", name=name, password=PASSWORD).status_code == 200
    return newcomer
