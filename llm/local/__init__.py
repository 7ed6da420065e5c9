"""A model that runs inside this process and needs no key. Its libraries are the `local` extra."""

from llm.local.files import Download, pending_download, prepare
from llm.local.server import CONTEXT_TOKENS, PARALLEL, api_key, base_url

__all__ = [
    "CONTEXT_TOKENS",
    "DEFAULT_MODEL",
    "PARALLEL",
    "Download",
    "api_key",
    "base_url",
    "pending_download",
    "prepare",
]

DEFAULT_MODEL = "HuggingFaceTB/SmolLM3-3B"
