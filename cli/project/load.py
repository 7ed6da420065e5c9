"""Loads a project file, with the files and environment variables that it names."""

import re
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import TypeVar

from pydantic import SecretStr

from cli.project.disk import read_file, read_text
from cli.project.document import Document, parse_document
from cli.project.entries import checked, mapping_at, names_in, near_miss, take, unknown_key
from cli.project.keys import key_variables
from rules.datasets import DatasetSettings
from rules.errors import Refusal, invalid
from rules.files.cases import read_cases
from rules.files.runs import read_runs
from rules.files.table import Loaded
from rules.project import AgentEntry, DatasetEntry, ModelEntry, Project
from rules.spec import Spec

T = TypeVar("T")

_SECTIONS = ("models", "agents", "datasets")
_BUDGETS = ("monthly_budget_usd", "assistant_budget_usd")
_AGENT_KEYS = ("instructions_file", "runs", *_BUDGETS)
_VARIABLE = re.compile(r"[A-Z_][A-Z0-9_]*|[a-z_][a-z0-9_]{0,30}")


def load_project(path: Path, environ: Mapping[str, str]) -> Project:
    """Paths in the file are relative to its folder. A refusal names file, line and key."""
    document = open_document(path)
    notes: list[str] = []
    models = {n: _model(document, n, environ, notes) for n in names_in(document, "models")}
    agents = {n: _agent(document, n, notes) for n in names_in(document, "agents")}
    datasets = {n: _dataset(document, n, notes) for n in names_in(document, "datasets")}
    notes.extend(_likely_typos(document))
    return Project(models=models, agents=agents, datasets=datasets, notes=tuple(notes))


def open_document(path: Path) -> Document:
    if not path.exists():
        raise invalid(f"{path} does not exist. 'redraft init' writes a project to start from.")
    document = parse_document(read_text(path), str(path))
    if not mapping_at(document):
        raise invalid(f"{path} has no models, agents or datasets.")
    for key in mapping_at(document):
        if key not in _SECTIONS and not key.startswith("x-"):
            raise document.refusal([key], unknown_key(key, _SECTIONS))
    return document


def named_file(document: Document, *path: str) -> Path | None:
    """The file that the key at this path names, if it is set."""
    if (name := mapping_at(document, *path[:-1]).get(path[-1])) is None:
        return None
    if not isinstance(name, str) or not name.strip() or "\0" in name:
        raise document.refusal(path, "must be the path of a file")
    return Path(document.name).parent / name.replace("\\", "/")


def read_instructions(file: Path) -> str:
    """Line endings are those of the checkout, and must not make a different spec."""
    return read_text(file).replace("\r\n", "\n")


def agent_spec(
    document: Document, name: str, read: Callable[[Path], str] = read_instructions
) -> Spec:
    path = ("agents", name)
    data = mapping_at(document, *path)
    take(data, _AGENT_KEYS)
    if (instructions := _from_file(read, document, *path, "instructions_file")) is not None:
        if "instructions" in data:
            raise document.refusal(path, "set instructions or instructions_file, not both")
        data["instructions"] = instructions
    return checked(Spec, data, document, path, also=_AGENT_KEYS)


def _model(
    document: Document, name: str, environ: Mapping[str, str], notes: list[str]
) -> ModelEntry:
    path = ("models", name)
    data = mapping_at(document, *path)
    if "api_key" in data or not _VARIABLE.fullmatch(str(data.get("api_key_env", "_"))):
        raise document.refusal(
            [*path, "api_key" if "api_key" in data else "api_key_env"],
            "a key does not belong in this file. Put it in an environment variable, and give "
            "only that variable's name, as in 'api_key_env: OPENAI_API_KEY'.",
        )
    entry = checked(ModelEntry, data, document, path)
    variables = key_variables(entry)
    for variable in variables:
        if key := environ.get(variable, "").strip():
            return entry.model_copy(update={"api_key": SecretStr(key), "api_key_env": variable})
    if not variables:
        return entry
    notes.append(
        f"{variables[0]} is not set, so the model '{name}' has a key only if one is stored."
    )
    return entry.model_copy(update={"api_key_env": variables[0]})


def _agent(document: Document, name: str, notes: list[str]) -> AgentEntry:
    path = ("agents", name)
    budgets = take(mapping_at(document, *path), _BUDGETS)
    entry = checked(AgentEntry, budgets | {"spec": agent_spec(document, name)}, document, path)
    runs = _records(read_runs, document, notes, *path, "runs")
    return entry.model_copy(update={"runs": runs or ()})


def _dataset(document: Document, name: str, notes: list[str]) -> DatasetEntry:
    path = ("datasets", name)
    data = mapping_at(document, *path)
    agent = take(data, ["agent"])
    data.pop("cases", None)
    settings = checked(DatasetSettings, data, document, path, also=("agent", "cases"))
    entry = checked(DatasetEntry, agent | {"settings": settings}, document, path)
    return entry.model_copy(update={"cases": _records(read_cases, document, notes, *path, "cases")})


def _records(
    read: Callable[[bytes, str], Loaded[T]], document: Document, notes: list[str], *path: str
) -> tuple[T, ...] | None:
    loaded = _from_file(lambda file: read(read_file(file), str(file)), document, *path)
    if loaded is None:
        return None
    notes.extend(loaded.notes)
    return tuple(loaded.records)


def _from_file(read: Callable[[Path], T], document: Document, *path: str) -> T | None:
    file = named_file(document, *path)
    try:
        return None if file is None else read(file)
    except Refusal as refusal:
        raise document.refusal(path, refusal.message) from None


def _likely_typos(document: Document) -> Iterator[str]:
    """A name that the file lacks may exist in Redraft already, so it is no error here."""
    references = [
        ("agents", "model", "models"),
        ("datasets", "agent", "agents"),
        ("datasets", "judge_model", "models"),
        ("datasets", "improver_model", "models"),
    ]
    for section, key, target in references:
        known = names_in(document, target)
        for name in names_in(document, section):
            used = mapping_at(document, section, name).get(key)
            if used and used not in known and (hint := near_miss(used, known)):
                yield f"{document.place([section, name, key])}: '{used}' is not in this file{hint}"
