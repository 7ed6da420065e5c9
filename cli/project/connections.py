"""The models, MCP servers and endpoints of a project file, with their credentials."""

import re
from collections.abc import Mapping
from typing import TypeVar

from pydantic import SecretStr

from cli.project.entries import checked, mapping_at, names_in, near_miss
from cli.project.keys import key_variables
from llm.providers import PROVIDERS
from rules.connections import EndpointEntry, McpServerEntry
from rules.files.yaml_document import Document
from rules.project import ModelEntry

E = TypeVar("E", ModelEntry, McpServerEntry, EndpointEntry)

_VARIABLE = re.compile(r"[A-Z_][A-Z0-9_]*|[a-z_][a-z0-9_]{0,30}")
_SECTIONS = {
    ModelEntry: ("models", "model", "api_key", "key"),
    McpServerEntry: ("mcp_servers", "MCP server", "api_key", "key"),
    EndpointEntry: ("endpoints", "endpoint", "secret", "secret"),
}


def connections(
    kind: type[E], document: Document, environ: Mapping[str, str], notes: list[str]
) -> dict[str, E]:
    names = names_in(document, _SECTIONS[kind][0])
    return {name: _connection(kind, document, name, environ, notes) for name in names}


def _connection(
    kind: type[E], document: Document, name: str, environ: Mapping[str, str], notes: list[str]
) -> E:
    section, noun, key, word = _SECTIONS[kind]
    path: tuple[str, str] = (section, name)
    env = f"{key}_env"
    data = mapping_at(document, *path)
    if key in data or not _VARIABLE.fullmatch(str(data.get(env, "_"))):
        raise document.refusal(
            [*path, key if key in data else env],
            f"a {word} does not belong in this file. Put it in an environment variable, and give "
            f"only that variable's name, as in '{env}: MY_{word.upper()}'.",
        )
    entry = checked(kind, data, document, path)
    if isinstance(entry, ModelEntry):
        _check_provider(entry.provider, document, name)
    named = [data[env]] if env in data else []
    variables = key_variables(entry) if isinstance(entry, ModelEntry) else named
    for variable in variables:
        if value := environ.get(variable, "").strip():
            return entry.model_copy(update={key: SecretStr(value), env: variable})
    if not variables:
        return entry
    notes.append(
        f"{variables[0]} is not set. Unless the {noun} '{name}' has a stored {word}, "
        "set it and apply again."
    )
    return entry.model_copy(update={env: variables[0]})


def _check_provider(provider: str, document: Document, name: str) -> None:
    if provider not in PROVIDERS:
        others = (
            f"; the providers are {', '.join(sorted(PROVIDERS))}. "
            "For any other OpenAI-compatible server, use openai with a base_url."
        )
        problem = f"unknown provider '{provider}'{near_miss(provider, PROVIDERS) or others}"
        raise document.refusal(("models", name, "provider"), problem)
