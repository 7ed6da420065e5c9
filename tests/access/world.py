"""An organisation whose every text says who may read it, and callers of every kind."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from graphlib import TopologicalSorter

import sqlalchemy as sa
from sqlmodel import select

from models.discovery import modules_of
from models.tables import metadata
from rules.permissions import Permission, Role
from services.access.callers import authenticate_key, found_organisation
from services.access.keys import Limits, create_program_key
from services.access.resources import resource_tables
from tests.access import worlds
from tests.support import Api

ID = re.compile(r"[a-z]+_[0-9a-f]{24}")
AREAS = {module.__name__.rpartition(".")[2]: module for module in modules_of(worlds)}
OPEN = {name for area in AREAS.values() for name in getattr(area, "OPEN", ())}
VARIES = {name for area in AREAS.values() for name in getattr(area, "VARIES", ())}

SPECIMENS = 12

SHARED, PRIVATE = "zqshared", "zqprivate"
TEXT = {SHARED + "text", PRIVATE + "text"}
TALK = {SHARED + "talk", PRIVATE + "talk"}
ADMIN, SECRET = "zqadmin", "zqsecret"
MARKERS = {*TEXT, *TALK, ADMIN, SECRET}


@dataclass
class Actor:
    name: str
    api: Api
    key: str
    reads: set[str]
    """The markers that may appear in what it is told."""

    @property
    def sees_private(self):
        return PRIVATE + "text" in self.reads


@dataclass
class Seeder(Api):
    """Notes each mutation, so that the walk can repeat it as someone else."""

    examples: list = field(default_factory=list)

    def attempt(self, name, selection="", /, **arguments):
        self.examples.append((name, arguments))
        return super().attempt(name, selection, **arguments)


class Side:
    """What a seed works with. It leaves its ids here as attributes, such as `side.agent`.

    What belongs to the whole organisation, such as a model profile, is made only `if side.shared`.
    """

    def __init__(self, api, server, marker, walker):
        self.api = Seeder(api.store, api.caller)
        self.walker = walker
        """The API as the owner who walks, for what only the member who made it can see."""
        self.server = server
        self.shared = marker == SHARED
        self._marker = marker

    def name(self, word):
        return f"{word}-{self._marker}text"

    def text(self, words):
        """For those who may view the resource."""
        return f"{words} {self._marker}text"

    def talk(self, words):
        """For those who have `runs:view` on the agent."""
        return f"{words} {self._marker}talk"

    def for_admins(self, words):
        return f"{ADMIN}{words}"

    def secret(self, words):
        """For nobody."""
        return f"{SECRET}{words}"

    def example(self, name, /, **arguments):
        """Arguments for a root field, or for "Type.field", where generated ones do not fit."""
        self.api.examples.append((name, arguments))


class World:
    def __init__(self, api, server):
        self.api, self.server = api, server
        self.ids, self.names, self.examples, self.tables = {}, {}, {}, {}
        self.actors, self.shapes, self.chosen = {}, {}, {}
        for role in Role:
            self._add(role.value, role, _READS[role])
        self._add("keeper", Role.MEMBER, {SHARED + "text", SHARED + "talk"})
        self._add("view-only key", Role.OWNER, TEXT, Limits([Permission.VIEW]))
        agent = self._seed(SHARED).agent
        self._add("one-agent key", Role.OWNER, self["keeper"].reads, Limits(resource_id=agent))
        self._add("recording key", Role.OWNER, set(), Limits([Permission.RUNS_RECORD], agent))
        self.ids[SHARED] = self._ids()
        with api.store.writing(None) as tx:
            stranger = Api(api.store, found_organisation(tx, "Another"))
        self._add("outsider", Role.OWNER, set(), maker=stranger)

    def __getitem__(self, name):
        return self.actors[name]

    def add_private_side(self):
        before = set(self._ids())
        self._seed(PRIVATE)
        self.ids[PRIVATE] = [each for each in self._ids() if each not in before]

    def hidden_ids(self, actor):
        if actor.name == "outsider":
            return {*self.ids[SHARED], *self.ids[PRIVATE]}
        return set() if actor.sees_private else set(self.ids[PRIVATE])

    def by_kind(self, marker):
        kinds = defaultdict(list)
        for each in self.ids.get(marker, ()):
            kinds[each.partition("_")[0]].append(each)
        return kinds

    def _add(self, name, role, reads, limits=None, maker=None):
        maker = maker or self.api
        with maker.store.writing(maker.caller) as tx:
            _, key = create_program_key(tx, name, role, limits or Limits())
            self.actors[name] = Actor(name, Api(maker.store, authenticate_key(tx, key)), key, reads)

    def _seed(self, marker):
        side, before = Side(self.api, self.server, marker, self["owner"].api), self._resources()
        order = {name: getattr(area, "NEEDS", ()) for name, area in AREAS.items()}
        for name in TopologicalSorter(order).static_order():
            AREAS[name].seed(side)
        made = {key: name for key, name in self._resources().items() if key not in before}
        for resource in made:
            if side.shared:
                side.api.do(
                    "resourceTransfer", id=resource, member=self["keeper"].api.caller.member_id
                )
            else:
                side.api.do("resourceVisibilitySet", id=resource, visibility="PRIVATE")
        self.names[marker], self.examples[marker] = list(made.values()), side.api.examples
        return side

    def _resources(self):
        with self.api.store.reading(None) as tx:
            tables = resource_tables().values()
            return {row.id: row.name for table in tables for row in tx.db.exec(select(table))}

    def _ids(self):
        """Every id. It also notes each kind's table, and which columns each row leaves empty."""
        with self.api.store.reading(None) as tx:
            for table in (each for each in metadata.tables.values() if "id" in each.c):
                empty = (column.is_(None) for column in table.c)
                for row_id, *shape in tx.db.connection().execute(sa.select(table.c.id, *empty)):
                    if ID.fullmatch(str(row_id)):
                        self.tables[row_id.partition("_")[0]] = table.name
                        self.shapes[row_id] = tuple(shape)
        return sorted(self.shapes)

    def specimens(self, marker):
        """Of each kind its first ids, and one for each pattern of empty columns."""
        for ids in self.by_kind(marker).values():
            yield from (*ids[:SPECIMENS], *{self.shapes[each]: each for each in ids}.values())


def rows_of(tx):
    """Every row of the database, as text."""
    connection = tx.db.connection()
    return {
        f"{name} {tuple(row)}"
        for name in metadata.tables
        for row in connection.exec_driver_sql(f'SELECT * FROM "{name}"')
    }


_READS = {
    Role.OWNER: MARKERS - {SECRET},
    Role.ADMIN: MARKERS - {SECRET},
    Role.BUILDER: TEXT | TALK,
    Role.OPERATOR: TEXT | TALK,
    Role.MEMBER: {SHARED + "text"},
    Role.VIEWER: {SHARED + "text"},
}
