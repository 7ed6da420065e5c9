"""Loads a project file, with the files and environment variables that it names."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TypeVar

from cli.project.connections import connections
from cli.project.disk import read_file, read_text
from cli.project.entries import checked, mapping_at, names_in, take, unknown_key
from cli.project.files import from_file, read_lines, with_text
from cli.project.material import body_entry, knowledge_entry
from rules.connections import EndpointEntry, McpServerEntry
from rules.datasets import DatasetSettings
from rules.errors import invalid
from rules.files.cases import read_cases
from rules.files.runs import read_runs
from rules.files.table import Loaded
from rules.files.yaml_document import Document, parse_document
from rules.project import AgentEntry, DatasetEntry, ModelEntry, Project
from rules.spec import Spec

T = TypeVar("T")

_SECTIONS = tuple(key for key in Project.model_fields if key != "notes")
_BUDGETS = ("monthly_budget_usd", "assistant_budget_usd")
_RELEASES = ("environments", "suites")
_AGENT_KEYS = ("instructions_file", "runs", *_BUDGETS, *_RELEASES)


def load_project(path: Path, environ: Mapping[str, str]) -> Project:
    return project_in(open_document(path), environ)


def project_in(document: Document, environ: Mapping[str, str]) -> Project:
    """Paths in the file are relative to its folder. A refusal names file, line and key."""
    notes: list[str] = []

    def each(section: str, read: Callable[[str], T]) -> dict[str, T]:
        return {name: read(name) for name in names_in(document, section)}

    return Project(
        models=connections(ModelEntry, document, environ, notes),
        mcp_servers=connections(McpServerEntry, document, environ, notes),
        endpoints=connections(EndpointEntry, document, environ, notes),
        knowledge=each("knowledge", lambda name: knowledge_entry(document, name, notes)),
        skills=each("skills", lambda name: body_entry(document, "skills", name)),
        context_files=each("context_files", lambda n: body_entry(document, "context_files", n)),
        agents=each("agents", lambda name: _agent(document, name, notes)),
        datasets=each("datasets", lambda name: _dataset(document, name, notes)),
        notes=tuple(notes),
    )


def open_document(path: Path) -> Document:
    document = parse_document(read_text(path), str(path))
    if not mapping_at(document):
        raise invalid(f"{path} has no models, agents or datasets.")
    for key in mapping_at(document):
        if key not in _SECTIONS and not key.startswith("x-"):
            raise document.refusal([key], unknown_key(key, _SECTIONS))
    return document


def agent_spec(document: Document, name: str, read: Callable[[Path], str] = read_lines) -> Spec:
    path = ("agents", name)
    data = with_text(document, path, "instructions", read)
    take(data, _AGENT_KEYS)
    return checked(Spec, data, document, path, also=_AGENT_KEYS)


def _agent(document: Document, name: str, notes: list[str]) -> AgentEntry:
    path = ("agents", name)
    data = take(mapping_at(document, *path), _BUDGETS) | {"spec": agent_spec(document, name)}
    for key in _RELEASES:
        data[key] = {n: mapping_at(document, *path, key, n) for n in names_in(document, *path, key)}
    entry = checked(AgentEntry, data, document, path)
    runs = _records(read_runs, document, notes, *path, "runs")
    return entry.model_copy(update={"runs": runs or ()})


def _dataset(document: Document, name: str, notes: list[str]) -> DatasetEntry:
    path = ("datasets", name)
    data = mapping_at(document, *path)
    tested = take(data, ["agent", "knowledge"])
    data.pop("cases", None)
    settings = checked(DatasetSettings, data, document, path, also=("agent", "knowledge", "cases"))
    if len(tested) != 1:
        raise document.refusal(path, "set either agent or knowledge")
    entry = checked(DatasetEntry, tested | {"settings": settings}, document, path)
    return entry.model_copy(update={"cases": _records(read_cases, document, notes, *path, "cases")})


def _records(
    read: Callable[[bytes, str], Loaded[T]], document: Document, notes: list[str], *path: str
) -> tuple[T, ...] | None:
    loaded = from_file(lambda file: read(read_file(file), str(file)), document, *path)
    if loaded is None:
        return None
    notes.extend(loaded.notes)
    if loaded.ratings:
        notes.append("Scores without their traces are read only by `redraft runs import`.")
    return tuple(loaded.records)
