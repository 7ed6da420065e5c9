"""Report files. Their paths are made of ids and types alone, never of a name from a request."""

import tempfile
from pathlib import Path

import pydantic_core
from pydantic import ValidationError

from rules.errors import not_found
from rules.reports import EvalType, Report
from services.work.store import Store


def last_run_path(store: Store, organisation_id: str, kind: EvalType) -> Path:
    return _folder(store, organisation_id) / f"{kind}-last-run.json"


def history_path(store: Store, organisation_id: str, evaluation_id: str) -> Path:
    return _folder(store, organisation_id) / "history" / f"{evaluation_id}.json"


def write(store: Store, organisation_id: str, report: Report) -> None:
    history = history_path(store, organisation_id, report.id)
    for folder in reversed(history.parents[:4]):
        folder.mkdir(0o700, parents=True, exist_ok=True)
    _put(report, history, last_run_path(store, organisation_id, report.type))


def rewrite(store: Store, organisation_id: str, report: Report) -> None:
    """Replace a report of the history, without making it the last one."""
    _put(report, *copies_of(store, organisation_id, report.type, report.id))


def copies_of(store: Store, organisation_id: str, kind: EvalType, evaluation_id: str) -> list[Path]:
    """Its place in the history, and the `last-run` file while that holds it."""
    last = last_run_path(store, organisation_id, kind)
    is_last = last.exists() and evaluation_id.encode() in last.read_bytes()
    return [history_path(store, organisation_id, evaluation_id), *[last] * is_last]


def read(store: Store, organisation_id: str, evaluation_id: str) -> Report:
    try:
        content = history_path(store, organisation_id, evaluation_id).read_bytes()
        return Report.model_validate_json(content)
    except (FileNotFoundError, ValidationError):
        raise not_found("A readable file of this report") from None


def _put(report: Report, *paths: Path) -> None:
    content = pydantic_core.to_json(report, indent=2)
    for path in paths:
        # Renamed into place, so that no reader meets half a file.
        with tempfile.NamedTemporaryFile(dir=path.parent, suffix=".part", delete=False) as part:
            part.write(content)
        Path(part.name).replace(path)


def _folder(store: Store, organisation_id: str) -> Path:
    return store.settings.home.expanduser().absolute() / "reports" / organisation_id
