"""The embedding model that needs no key. Its libraries are the `embeddings` extra."""

import os
import threading
from collections.abc import Sequence
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import platformdirs

from llm.embeddings import packed
from rules.errors import invalid

MODEL = "Xenova/all-MiniLM-L6-v2"
DOWNLOAD_MEGABYTES = 90
SWITCH = "REDRAFT_LOCAL_EMBEDDINGS"

_FILES = ("tokenizer.json", "onnx/model.onnx")
_MAX_TOKENS = 256
_loading = threading.Lock()


def why_unavailable() -> str | None:
    if os.environ.get(SWITCH, "").lower() in ("off", "false", "0"):
        return f"{SWITCH} turns the local embedding model off"
    if not _installed():
        return (
            "the local embedding model needs Redraft's `embeddings` extra (in Redraft's source "
            "folder, run: pip install '.[embeddings]')"
        )
    return None


def folder() -> Path:
    return platformdirs.user_cache_path("redraft") / "models" / MODEL.replace("/", "--")


def is_downloaded() -> bool:
    return all((folder() / name).exists() for name in _FILES)


def embed(texts: Sequence[str]) -> list[bytes]:
    """Blocks. The first call on a machine downloads the model."""
    with _loading:
        tokenizer, session = _load()
    # One at a time is as fast on a CPU as a batch, which would need padding.
    return packed([_vector(session, tokenizer.encode(text).ids) for text in texts])


def _vector(session: Any, ids: list[int]) -> Any:
    import numpy as np

    row = np.array([ids], dtype=np.int64)
    given = {"input_ids": row, "attention_mask": np.ones_like(row), "token_type_ids": row * 0}
    return session.run(None, given)[0][0].mean(axis=0)


@cache
def _installed() -> bool:
    return all(map(find_spec, ("onnxruntime", "tokenizers", "huggingface_hub")))


@cache
def _load() -> tuple[Any, Any]:
    import onnxruntime  # type: ignore[import-untyped]
    from tokenizers import Tokenizer

    if not is_downloaded():
        _download()
    tokenizer = Tokenizer.from_file(str(folder() / _FILES[0]))
    tokenizer.enable_truncation(_MAX_TOKENS)
    tokenizer.no_padding()
    options = onnxruntime.SessionOptions()
    # Threads that spin between calls would take a core from everything else.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.intra_op_num_threads = min(os.cpu_count() or 1, 4)
    providers = ["CPUExecutionProvider"]
    return tokenizer, onnxruntime.InferenceSession(folder() / _FILES[1], options, providers)


def _download() -> None:
    from huggingface_hub import hf_hub_download
    from huggingface_hub.utils import disable_progress_bars  # type: ignore[attr-defined]

    try:
        with disable_progress_bars():
            for name in _FILES:
                hf_hub_download(MODEL, name, local_dir=folder())
    except Exception as error:  # The client's errors and its transport's share no base class.
        reason = str(error).strip().partition("\n")[0] or type(error).__name__
        raise invalid(f"{MODEL} could not be downloaded from Hugging Face: {reason}") from error
