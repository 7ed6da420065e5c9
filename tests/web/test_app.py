from contextlib import asynccontextmanager
from types import SimpleNamespace

from starlette.responses import PlainTextResponse
from starlette.routing import Mount, Route

from tests.web.serving import serving


def test_routes_and_lifespans_are_gathered_with_catch_alls_last(api, monkeypatch):
    steps = []

    @asynccontextmanager
    async def lifespan(app):
        steps.append("began")
        yield
        steps.append("ended")

    parts = [
        SimpleNamespace(ROUTES=[Route("/{rest:path}", PlainTextResponse("any"))]),
        SimpleNamespace(ROUTES=[Mount("/files", PlainTextResponse("file"))], lifespan=lifespan),
        SimpleNamespace(ROUTES=[Route("/files/index", PlainTextResponse("index"))]),
        SimpleNamespace(),
    ]
    monkeypatch.setattr("web.app.modules_of", lambda _: parts)
    with serving(api) as live:
        paths = ("/files/index", "/files/a", "/else")
        texts = [live.http.get(live.url.replace("/graphql", path)).text for path in paths]
    assert (texts, steps) == (["index", "file", "any"], ["began", "ended"])


def test_missing_pages_and_crashes_have_the_security_headers_too(api, monkeypatch):
    part = SimpleNamespace(ROUTES=[Route("/graphql", lambda _: 1 / 0)])
    monkeypatch.setattr("web.app.modules_of", lambda _: [part])
    with serving(api) as live:
        responses = [live.http.get(live.url + "/none"), live.http.get(live.url)]
    assert [response.status_code for response in responses] == [404, 500]
    for response in responses:
        assert "frame-ancestors 'none'" in response.headers["content-security-policy"]
        assert response.headers["x-content-type-options"] == "nosniff"
