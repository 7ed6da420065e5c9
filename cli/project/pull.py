"""Writes drafts back into a project file and its instruction files."""

import json
from codecs import BOM_UTF8
from collections.abc import Mapping
from itertools import count
from pathlib import Path, PurePosixPath
from typing import Any

from cli.project.disk import read_file, read_text, replace_files
from cli.project.document import Document, parse_document
from cli.project.entries import mapping_at, names_in
from cli.project.load import agent_spec, named_file, open_document, read_instructions
from cli.project.rewrite import rewrite
from rules.errors import invalid
from rules.files.spelled import Spelled
from rules.spec import Spec


def agent_names(path: Path) -> list[str]:
    return names_in(open_document(path), "agents")


def pull_into(path: Path, drafts: Mapping[str, Spec]) -> list[Path]:
    """Make the project hold these drafts, changing nothing else. Returns the changed files."""
    document = open_document(path)
    present = {name: agent_spec(document, name) for name in names_in(document, "agents")}
    if missing := sorted(drafts.keys() - present.keys()):
        raise invalid(f"{path} has no agent '{missing[0]}'.")
    specs = present | dict(drafts)
    agents = {name: _entry(document, name, present[name], specs[name]) for name in specs}
    texts = _place_instructions(document, specs, agents)
    text = read_text(path)
    wanted = document.root.data | ({"agents": agents} if agents else {})
    implied = {name: _implied(specs[name], agents[name]) for name in specs}
    rewritten = rewrite(text, wanted, {"agents": implied}, str(path))
    _verify(parse_document(rewritten, str(path)), specs, texts)
    contents = {f: _instruction_bytes(f, t) for f, t in texts.items() if not _holds(f, t)}
    if rewritten != text:
        contents[path] = _bom(read_file(path)) + rewritten.encode()
    replace_files(contents)
    return list(contents)


def _entry(document: Document, name: str, present: Spec, draft: Spec) -> dict[str, Any]:
    old, new = (spec.model_dump(mode="json", by_alias=True) for spec in (present, draft))
    if named_file(document, "agents", name, "instructions_file"):
        new["instructions"] = old["instructions"]
    entry: dict[str, Any] = _updated(document.root.data["agents"][name], old, new)
    return entry


def _implied(spec: Spec, entry: dict[str, Any]) -> Any:
    values = spec.model_dump(mode="json", by_alias=True)
    return _as_written(values | ({"instructions": None} if entry.get("instructions_file") else {}))


def _updated(written: Any, old: Any, new: Any) -> Any:
    """What is written, with the values that went from old to new. Defaults stay unwritten."""
    if not (isinstance(old, dict) and isinstance(new, dict)):
        return _as_written(new)
    entry = {key: item for key, item in (written or {}).items() if key in new or key not in old}
    for key, item in new.items():
        if key not in old or old[key] != item:
            entry[key] = _updated(entry.get(key), old.get(key), item)
    return entry


def _as_written(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _as_written(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_as_written(item) for item in value]
    return Spelled(json.dumps(value)) if isinstance(value, int | float) else value


def _place_instructions(
    document: Document, specs: Mapping[str, Spec], agents: dict[str, dict[str, Any]]
) -> dict[Path, str]:
    """The text for each file. An agent that no longer agrees with a shared file gets its own."""
    files = {n: f for n in specs if (f := named_file(document, "agents", n, "instructions_file"))}
    texts: dict[Path, str] = {}
    # Agents whose text is unchanged have the first claim.
    for name in sorted(files, key=lambda n: not _holds(files[n], specs[n].instructions)):
        file = next((known for known in texts if _same(known, files[name])), files[name])
        if texts.setdefault(file, specs[name].instructions) != specs[name].instructions:
            own = _free_name(files[name], name, texts)
            texts[own] = specs[name].instructions
            shared = mapping_at(document, "agents", name)["instructions_file"].replace("\\", "/")
            agents[name]["instructions_file"] = str(PurePosixPath(shared).with_name(own.name))
    return texts


def _free_name(shared: Path, agent: str, taken: Mapping[Path, str]) -> Path:
    names = (shared.with_stem(f"{shared.stem}.{agent}{f'-{n}' if n > 1 else ''}") for n in count(1))
    return next(name for name in names if not name.exists() and name not in taken)


def _same(one: Path, other: Path) -> bool:
    return one.samefile(other) if one.exists() and other.exists() else one == other


def _holds(file: Path, text: str) -> bool:
    return file.exists() and read_instructions(file) == text


def _verify(document: Document, specs: Mapping[str, Spec], texts: Mapping[Path, str]) -> None:
    def planned(file: Path) -> str:
        return next(text for known, text in texts.items() if _same(known, file))

    for name, spec in specs.items():
        if agent_spec(document, name, planned) != spec:
            raise document.refusal(["agents", name], "cannot hold this draft; nothing was written")


def _instruction_bytes(file: Path, text: str) -> bytes:
    """Reading takes one CR off each line and one byte-order mark off the front."""
    old = read_file(file) if file.exists() else b""
    windows = old.count(b"\r\n") * 2 > old.count(b"\n")
    new = (text.replace("\n", "\r\n") if windows else text.replace("\r\n", "\r\r\n")).encode()
    return (_bom(old) or _bom(new)) + new


def _bom(content: bytes) -> bytes:
    return BOM_UTF8 if content.startswith(BOM_UTF8) else b""
