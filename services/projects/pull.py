"""Which drafts, skills and context files to write back into a project's file."""

from collections.abc import Iterator, Mapping

from models.agents import Agent
from models.knowledge import Body, ContextFile, Skill
from rules.errors import conflict
from rules.permissions import Permission
from rules.project import BodyEntry, Place, Pulled
from rules.spec import Spec
from services.access.policy import find_named, require
from services.agents.versions import list_versions
from services.knowledge import bodies
from services.projects.material import entry_of
from services.work.transaction import Tx

_BODIES: dict[str, type[Body]] = {table.place: table for table in (Skill, ContextFile)}


def to_pull(tx: Tx, in_file: Mapping[Place, Pulled], force: bool = False) -> dict[Place, Pulled]:
    """What is ahead of the file, which is then noted as matching it.

    Write the file within this transaction. Without `force`, no edit of the file is overwritten.
    """
    pulled = {}
    for place, written in in_file.items():
        if (row := _row(tx, place)) and (force or _takes_over(tx, row, written)):
            pulled[place] = _note(row)
    for place in list(_newly_bound(in_file, pulled)):
        if place not in in_file and (row := _row(tx, place)):
            pulled[place] = _note(row)
    return pulled


def _row(tx: Tx, place: Place) -> Agent | Body | None:
    section, name = place
    table: type[Agent | Body] = _BODIES.get(section, Agent)
    if found := find_named(tx, table, name):
        require(tx, table, found.id, Permission.EDIT)
    return found


def _present(row: Agent | Body) -> Pulled:
    return row.draft if isinstance(row, Agent) else entry_of(row)


def _note(row: Agent | Body) -> Pulled:
    row.applied = _present(row).fingerprint()
    return _present(row)


def _takes_over(tx: Tx, row: Agent | Body, written: Pulled) -> bool:
    """False where only the file was edited, and refused where both sides were."""
    present = _present(row)
    if written == present or written.fingerprint() == row.applied:
        return True
    if present.fingerprint() == row.applied:
        return written in _versions(tx, row)
    if written in _versions(tx, row):
        return True
    raise conflict(
        f"'{row.name}' was changed both in the file and in Redraft. Keep the file's with "
        "`redraft apply --force`, or Redraft's with `redraft pull --force`."
    )


def _versions(tx: Tx, row: Agent | Body) -> list[Pulled]:
    """What Redraft could give back, so that overwriting it in the file loses nothing."""
    if isinstance(row, Agent):
        return [version.spec for version in list_versions(tx, row.id).all(tx)]
    versions = bodies.list_versions(tx, type(row), row.id).all(tx)
    return [BodyEntry(description=each.description, body=each.body) for each in versions]


def _newly_bound(
    in_file: Mapping[Place, Pulled], pulled: Mapping[Place, Pulled]
) -> Iterator[Place]:
    """The file needs these too, to be applied elsewhere."""
    for place, spec in pulled.items():
        for section in _BODIES if isinstance(spec, Spec) else ():
            before = getattr(in_file[place], section)
            yield from ((section, name) for name in getattr(spec, section) if name not in before)
