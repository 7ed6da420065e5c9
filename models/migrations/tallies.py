"""The triggers that keep the tables of `models.tallies`, and the column that sorts runs by kind."""

from dataclasses import dataclass

from alembic import op

_VERSION = "coalesce(r.version, r.served, 0)"
_KIND = (
    f"r.source || ' ' || r.status || ' ' || CAST(coalesce(r.standing, 0) AS text) || ' ' || "
    f"CAST({_VERSION} AS text) || ' ' || coalesce(r.dataset_id, '')"
)
_DAY = {
    "sqlite": "substr(r.created_at, 1, 10)",
    "postgresql": "to_char(r.created_at AT TIME ZONE 'UTC', 'YYYY-MM-DD')",
}
# Left to guess, SQLite takes an agent to have ten runs, and walks them all to find three ids.
_PROPORTIONS = (
    "ANALYZE sqlite_master",
    "INSERT INTO sqlite_stat1 VALUES ('run', 'ix_run_kind', '1000000000 100000000 1000000 1'), "
    "('run', 'ix_run_agent_id_source_id', '1000000000 100000000 50000000 1')",
    "ANALYZE sqlite_master",
)


@dataclass(frozen=True, slots=True)
class _Tally:
    """Its columns, as expressions over a row `r` of `source`."""

    table: str
    source: str
    keys: dict[str, str]
    labels: dict[str, str]
    """What follows from the keys."""
    amounts: dict[str, str]

    @property
    def sums(self) -> dict[str, str]:
        return {"count": "1", **self.amounts}


def _moments(name: str, known: str, column: str) -> dict[str, str]:
    amount = f"CAST(coalesce({column}, 0) AS double precision)"
    return {
        f"{name}_count": f"CASE WHEN {known} THEN 1 ELSE 0 END",
        f"{name}_sum": amount,
        f"{name}_squares": f"{amount} * {amount}",
    }


_RUNS = _Tally(
    "run_tally",
    "run",
    keys={
        "agent_id": "r.agent_id",
        "kind": "r.kind",
        "period": "CASE WHEN r.standing IS NULL THEN '' ELSE substr(r.id, 1, 8) END",
    },
    labels={name: f"r.{name}" for name in ("source", "status", "standing", "dataset_id")}
    | {"version": _VERSION},
    # A run that was reported with neither cost nor tokens was not free: its cost is unknown.
    amounts=_moments("cost", "r.cost > 0 OR r.input_tokens > 0", "r.cost")
    | _moments("latency", "r.latency_ms IS NOT NULL", "r.latency_ms"),
)
_GAPS = _Tally("gap_tally", "knowledge_gap", {"topic_id": "r.topic_id"}, {}, {})


def _ledger(dialect: str) -> _Tally:
    keys = {
        "organisation_id": "r.organisation_id",
        "day": _DAY[dialect],
        "agent_id": "coalesce(r.agent_id, '')",
        "purpose": "r.purpose",
        "unknown": "r.unknown",
    }
    return _Tally(
        "ledger_tally", "ledger_entry", keys, {}, {"calls": "r.calls", "amount": "r.amount"}
    )


def create_tallies() -> None:
    dialect = op.get_bind().dialect.name
    kept, triggers = ("VIRTUAL", _sqlite) if dialect == "sqlite" else ("STORED", _postgresql)
    kind = _KIND.replace("r.", "")
    op.execute(f"ALTER TABLE run ADD COLUMN kind text GENERATED ALWAYS AS ({kind}) {kept}")
    op.execute("CREATE INDEX ix_run_kind ON run (agent_id, kind, id)")
    for statement in _PROPORTIONS if dialect == "sqlite" else ():
        op.execute(statement)
    for tally in (_RUNS, _GAPS, _ledger(dialect)):
        for statement in triggers(tally):
            op.execute(statement)


def _sqlite(tally: _Tally) -> list[str]:
    add, remove = _add_row(tally), _remove_row(tally)
    bodies = {
        "insert": f"BEGIN {add} END",
        "delete": f"BEGIN {remove} END",
        "update": f"WHEN {_changed(tally, 'IS NOT')} BEGIN {add} {remove} END",
    }
    return [
        f"CREATE TRIGGER {tally.table}_{event} AFTER {event} ON {tally.source} {body}"
        for event, body in bodies.items()
    ]


def _postgresql(tally: _Tally) -> list[str]:
    """By statement, since each change to a row in one transaction is slower than the last."""
    gone = f"SELECT {', '.join(tally.keys.values())} FROM r"
    triggers = {
        "insert": ("REFERENCING NEW TABLE AS r", _add_all(tally, "+")),
        "delete": ("REFERENCING OLD TABLE AS r", _add_all(tally, "-") + _drop_empty(tally, gone)),
        "update": (
            f"FOR EACH ROW WHEN ({_changed(tally, 'IS DISTINCT FROM')})",
            _add_row(tally) + _remove_row(tally),
        ),
    }
    return [
        statement
        for event, (when, body) in triggers.items()
        for statement in (
            f"CREATE FUNCTION {tally.table}_{event}() RETURNS trigger LANGUAGE plpgsql "
            f"AS $$ BEGIN {body} RETURN NULL; END $$",
            f"CREATE TRIGGER {tally.table}_{event} AFTER {event} ON {tally.source} {when} "
            f"EXECUTE FUNCTION {tally.table}_{event}()",
        )
    ]


def _add_row(tally: _Tally) -> str:
    return _upsert(tally, f"VALUES ({_of('new', _columns(tally, '{}'))})")


def _remove_row(tally: _Tally) -> str:
    keys = _of("old", ", ".join(tally.keys.values()))
    taken = _upsert(tally, f"VALUES ({_of('old', _columns(tally, '-({})'))})")
    return taken + _drop_empty(tally, f"SELECT {keys}")


def _add_all(tally: _Tally, sign: str) -> str:
    groups = ", ".join((tally.keys | tally.labels).values())
    return _upsert(tally, f"SELECT {_columns(tally, sign + 'sum({})')} FROM r GROUP BY {groups}")


def _columns(tally: _Tally, summed: str) -> str:
    sums = map(summed.format, tally.sums.values())
    return ", ".join([*tally.keys.values(), *tally.labels.values(), *sums])


def _upsert(tally: _Tally, rows: str) -> str:
    added = ", ".join(f"{name} = {tally.table}.{name} + excluded.{name}" for name in tally.sums)
    return (
        f"INSERT INTO {tally.table} ({', '.join(tally.keys | tally.labels | tally.sums)}) {rows} "
        f"ON CONFLICT ({', '.join(tally.keys)}) DO UPDATE SET {added};"
    )


def _drop_empty(tally: _Tally, keys: str) -> str:
    return f"DELETE FROM {tally.table} WHERE count = 0 AND ({', '.join(tally.keys)}) IN ({keys});"


def _changed(tally: _Tally, differs: str) -> str:
    counted = (tally.keys | tally.amounts).values()
    return " OR ".join(f"({_of('old', x)}) {differs} ({_of('new', x)})" for x in counted)


def _of(row: str, expression: str) -> str:
    return expression.replace("r.", f"{row}.")
