import gzip

import pytest

from tests.web.serving import serving
from web import console

PAGE = {"accept": "text/html"}


@pytest.fixture
def get(api, tmp_path, monkeypatch):
    (tmp_path / "assets").mkdir()
    (tmp_path / "index.html").write_text("the page")
    (tmp_path / "assets/app.js").write_text("the script")
    (tmp_path / "assets/app.js.gz").write_bytes(gzip.compress(b"the script"))
    monkeypatch.setattr(console, "BUILT", tmp_path)
    with serving(api) as live:
        yield lambda path, headers=None: live.http.get(
            f"http://127.0.0.1:{live.port}{path}", headers=headers
        )


def test_every_address_that_a_browser_opens_is_the_page_under_a_strict_policy(get):
    page = get("/agents/support.v2/improve/ses_1", PAGE)

    assert (page.text, page.headers["cache-control"]) == ("the page", "no-store")
    assert "default-src 'self'" in page.headers["content-security-policy"]
    assert "unsafe" not in page.headers["content-security-policy"]


def test_a_program_with_a_wrong_path_or_method_is_told_so(get):
    assert get("/v2/traces").status_code == 404
    assert get("/auth/sign-in").status_code == 405
    assert get("/assets/gone.js").status_code == 404


@pytest.mark.parametrize(("accepted", "sent"), [("gzip, br", "gzip"), ("identity", None)])
def test_assets_are_kept_for_good_and_compressed_if_the_browser_takes_that(get, accepted, sent):
    script = get("/assets/app.js", {"accept-encoding": accepted})

    assert (script.text, script.headers.get("content-encoding")) == ("the script", sent)
    assert "javascript" in script.headers["content-type"]
    assert "immutable" in script.headers["cache-control"]


def test_an_unbuilt_console_says_how_to_build_it(get, tmp_path):
    (tmp_path / "index.html").unlink()

    page = get("/", PAGE)

    assert page.status_code == 503
    assert "make setup" in page.text
