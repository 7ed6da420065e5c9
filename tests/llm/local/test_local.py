import json
from concurrent.futures import ThreadPoolExecutor
from urllib.error import HTTPError
from urllib.request import urlopen

import pytest

from llm import local
from llm.local import files
from llm.messages import Connection, Request, Turn
from rules.errors import Refusal
from rules.spec import ModelSettings
from tests.llm.calling import ask

SMALLEST = "HuggingFaceTB/SmolLM2-135M-Instruct"


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr("platformdirs.user_cache_path", lambda _: tmp_path)


@pytest.fixture
def extra():
    pytest.importorskip("gguf")


def test_without_the_extra_the_refusal_says_how_to_install_it(monkeypatch):
    monkeypatch.setattr(files, "find_spec", lambda _: None)
    with pytest.raises(Refusal, match=r"pip install .*\[local\]"):
        local.base_url(local.DEFAULT_MODEL)


@pytest.mark.parametrize("name", ["../outside", "a/b/c", "plain", "missing.gguf"])
def test_a_name_that_is_no_model_is_refused(extra, name):
    with pytest.raises(Refusal, match=name):
        local.pending_download(name)


def test_a_gguf_file_needs_no_download(extra, tmp_path):
    (file := tmp_path / "own.gguf").touch()
    assert local.pending_download(str(file)) is None
    assert local.prepare(str(file), print) == file


@pytest.mark.parametrize(
    ("config", "reason"),
    [({"model_type": "bert"}, "is bert"), ({"model_type": "llama", "rope_theta": 1}, "lacks")],
)
def test_a_model_that_cannot_be_converted_is_refused_before_its_weights_are_fetched(
    extra, tmp_path, monkeypatch, config, reason
):
    fetched = []
    (tmp_path / "config.json").write_text(json.dumps(config))
    monkeypatch.setattr(files, "_fetch", lambda _, names, __: fetched.extend(names) or tmp_path)
    with pytest.raises(Refusal, match=reason):
        local.prepare("made/up", print)
    assert not any("safetensors" in name for name in fetched)


@pytest.mark.local_model
def test_a_model_is_converted_once_and_gives_a_structured_reply(capfd):
    download = local.pending_download(SMALLEST)
    assert 200e6 < download.size < 300e6
    said = []
    with ThreadPoolExecutor() as pool:
        [file] = set(pool.map(local.prepare, [SMALLEST] * 2, [said.append] * 2))
    assert said.count(f"Downloading {SMALLEST}") == 1
    assert (file.parent, local.pending_download(SMALLEST)) == (download.folder, None)

    schema = {
        "type": "object",
        "properties": {"capital": {"type": "string"}},
        "required": ["capital"],
        "additionalProperties": False,
    }
    question = Turn("user", "What is the capital of France? Answer in JSON.")
    request = Request("", (question,), ModelSettings(temperature=0, max_tokens=60), schema)
    reply = ask(Connection("local", SMALLEST), request)
    assert "Paris" in json.loads(reply.text)["capital"]
    with pytest.raises(HTTPError, match="401"):
        urlopen(f"{local.base_url(SMALLEST)}/chat/completions", b"{}")
    assert capfd.readouterr() == ("", "")
