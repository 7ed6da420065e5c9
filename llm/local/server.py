"""llama.cpp's OpenAI-compatible server, on threads of this process."""

import os
import secrets
import threading
from pathlib import Path
from typing import Any

from llm.local.files import prepare
from rules.errors import invalid

CONTEXT_TOKENS = 8192
PARALLEL = 1
"""One call keeps every core busy, and an answer then does not depend on its neighbours."""

_PROMPT_CACHE_MIB = 1024
_KEY = secrets.token_urlsafe(32)
_starting = threading.Lock()
_servers: dict[Path, Any] = {}


def api_key() -> str:
    """Keeps other users of this machine, and web pages, away from the servers of this process."""
    return _KEY


def base_url(model: str) -> str:
    """Where the model answers. The first call blocks while it is prepared and loaded."""
    file = prepare(model, lambda _: None)
    with _starting:
        if file not in _servers:
            _servers[file] = _start(file)
    return f"{_servers[file].listening_address}/v1"


def _start(file: Path) -> Any:
    # Read when the library loads. Threads that spin for longer starve each other on busy cores.
    os.environ.setdefault("GOMP_SPINCOUNT", "2000")
    import xllamacpp

    try:
        return xllamacpp.Server(_settings(file))
    except RuntimeError as error:
        raise invalid(f"llama.cpp could not load {file}: {error}") from error


def _settings(file: Path) -> Any:
    import xllamacpp

    settings = xllamacpp.CommonParams()
    settings.model.path = str(file)
    settings.hostnames = ["127.0.0.1"]
    settings.api_keys = [_KEY]
    settings.ui = settings.endpoint_slots = settings.warmup = False
    settings.verbosity = -1
    settings.n_ctx = CONTEXT_TOKENS
    settings.n_parallel = PARALLEL
    settings.default_template_kwargs = {"enable_thinking": "false"}
    # The two sides of an eval take turns. Never settling for a merely similar prompt makes the
    # server look in its cache each time, where it finds the instructions of that very side.
    settings.slot_prompt_similarity = 0.0
    settings.cache_ram_mib = _PROMPT_CACHE_MIB
    return settings
