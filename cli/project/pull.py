"""Writes drafts, skills and context files back into a project file and its text files."""

from codecs import BOM_UTF8
from collections.abc import Callable, Mapping
from itertools import count
from pathlib import Path, PurePosixPath
from typing import Any

from cli.project.disk import read_file, read_text, replace_files
from cli.project.entries import names_in
from cli.project.files import named_file, read_lines
from cli.project.load import agent_spec, open_document
from cli.project.material import body_entry
from cli.project.rewrite import rewrite
from cli.project.updating import as_written, updated
from rules.errors import invalid
from rules.files.yaml_document import Document, parse_document
from rules.project import Place, Pulled

_TEXT_KEYS = {"agents": "instructions", "skills": "body", "context_files": "body"}


def written_in(document: Document, read: Callable[[Path], str] = read_lines) -> dict[Place, Pulled]:
    """Everything in the file that a pull can change."""

    def value(section: str, name: str) -> Pulled:
        if section == "agents":
            return agent_spec(document, name, read)
        return body_entry(document, section, name, read)

    return {(s, name): value(s, name) for s in _TEXT_KEYS for name in names_in(document, s)}


def pull_into(path: Path, pulled: Mapping[Place, Pulled]) -> list[Path]:
    """Make the project hold these values, changing nothing else. Returns the changed files."""
    document = open_document(path)
    present = written_in(document)
    if missing := [name for s, name in pulled if s == "agents" and (s, name) not in present]:
        raise invalid(f"{path} has no agent '{missing[0]}'.")
    values = present | dict(pulled)
    entries = {at: _entry(document, at, present.get(at), value) for at, value in values.items()}
    texts = _place_texts(document, {at: values[at] for at in present}, entries)
    implied = _sections({at: _implied(at, values[at], entries[at]) for at in values})
    text = read_text(path)
    rewritten = rewrite(text, document.root.data | _sections(entries), implied, str(path))
    _verify(parse_document(rewritten, str(path)), values, texts)
    contents = {f: _text_bytes(f, t) for f, t in texts.items() if not _holds(f, t)}
    if rewritten != text:
        contents[path] = _bom(read_file(path)) + rewritten.encode()
    replace_files(contents)
    return list(contents)


def _sections(entries: Mapping[Place, Any]) -> dict[str, dict[str, Any]]:
    sections: dict[str, dict[str, Any]] = {}
    for (section, name), entry in entries.items():
        sections.setdefault(section, {})[name] = entry
    return sections


def _file_key(place: Place) -> str:
    return f"{_TEXT_KEYS[place[0]]}_file"


def _entry(document: Document, place: Place, present: Pulled | None, value: Pulled) -> Any:
    if present is None:
        return as_written(value.stored())
    old, new = (each.model_dump(mode="json", by_alias=True) for each in (present, value))
    if named_file(document, *place, _file_key(place)):
        new[_TEXT_KEYS[place[0]]] = old[_TEXT_KEYS[place[0]]]
    return updated(document.root.data[place[0]][place[1]], old, new, value.stored())


def _implied(place: Place, value: Pulled, entry: dict[str, Any]) -> Any:
    elsewhere = {_TEXT_KEYS[place[0]]: None} if entry.get(_file_key(place)) else {}
    return as_written(value.model_dump(mode="json", by_alias=True) | elsewhere)


def _place_texts(
    document: Document, values: Mapping[Place, Pulled], entries: dict[Place, dict[str, Any]]
) -> dict[Path, str]:
    """The text for each file. An entry that no longer agrees with a shared file gets its own."""
    files = {at: file for at in values if (file := named_file(document, *at, _file_key(at)))}
    wanted = {at: getattr(values[at], _TEXT_KEYS[at[0]]) for at in files}
    texts: dict[Path, str] = {}
    # Entries whose text is unchanged have the first claim.
    for at in sorted(files, key=lambda each: not _holds(files[each], wanted[each])):
        file = next((known for known in texts if _same(known, files[at])), files[at])
        if texts.setdefault(file, wanted[at]) != wanted[at]:
            own = _free_name(files[at], at[1], texts)
            texts[own] = wanted[at]
            shared = entries[at][_file_key(at)].replace("\\", "/")
            entries[at][_file_key(at)] = str(PurePosixPath(shared).with_name(own.name))
    return texts


def _free_name(shared: Path, agent: str, taken: Mapping[Path, str]) -> Path:
    names = (shared.with_stem(f"{shared.stem}.{agent}{f'-{n}' if n > 1 else ''}") for n in count(1))
    return next(name for name in names if not name.exists() and name not in taken)


def _same(one: Path, other: Path) -> bool:
    return one.samefile(other) if one.exists() and other.exists() else one == other


def _holds(file: Path, text: str) -> bool:
    return file.exists() and read_lines(file) == text


def _verify(document: Document, values: Mapping[Place, Pulled], texts: Mapping[Path, str]) -> None:
    def planned(file: Path) -> str:
        return next(text for known, text in texts.items() if _same(known, file))

    for place, value in written_in(document, planned).items():
        if value != values[place]:
            raise document.refusal(place, "cannot hold what was pulled; nothing was written")


def _text_bytes(file: Path, text: str) -> bytes:
    """Reading takes one CR off each line and one byte-order mark off the front."""
    old = read_file(file) if file.exists() else b""
    windows = old.count(b"\r\n") * 2 > old.count(b"\n")
    new = (text.replace("\n", "\r\n") if windows else text.replace("\r\n", "\r\r\n")).encode()
    return (_bom(old) or _bom(new)) + new


def _bom(content: bytes) -> bytes:
    return BOM_UTF8 if content.startswith(BOM_UTF8) else b""
