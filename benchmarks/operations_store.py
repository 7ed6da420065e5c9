"""A made-up installation after a day, or after years. What it holds was made through the API,
and the large one then repeats its history by copying rows."""

import asyncio
import contextlib
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa

from benchmarks.traffic import Series, add_traffic, settle
from models.tables import metadata
from models.tallies import TALLIES
from services.access.callers import installation_owner
from services.app import UPKEEP
from services.work.store import Store
from tests import gift_shop, shop
from tests.scripted.case_writer import case_writer_replies
from tests.scripted.server import ModelServer
from tests.support import Api

_ID = re.compile(r"(?<=[a-z]_)[0-9a-f]{24}")
_NOT_COPIED = {*TALLIES.values(), "event", "counter", "tally", "chunk"}


@dataclass(frozen=True, slots=True)
class Size:
    agents: int
    versions: int
    cases: int
    """Of the dataset `regression`, which has one eval run."""
    rounds: int
    """Each has a session, a suite's run, an evaluation and their eval runs."""
    documents: int
    runs: int
    lines: int
    """Of events, of the audit log and of notifications."""


SMALL = Size(agents=2, versions=2, cases=20, rounds=1, documents=2, runs=1000, lines=20)
LARGE = Size(
    agents=200, versions=200, cases=20_000, rounds=200, documents=5000, runs=100_000, lines=50_000
)


def furnish(store: Store, server: ModelServer, size: Size) -> Api:
    """The agent `shop` has the history, and `support` has the dataset `regression`."""
    api = Api(store, installation_owner(store))
    gifts = gift_shop.open_gift_shop(api, server)
    server.script = script()
    _add_material(gifts, server, size)
    _add_history(gifts, size)
    _add_agents(api, size)
    _add_regression(api, server, size)
    _add_lines(api, gifts.agent, size.lines)
    add_traffic(store, api.caller.organisation_id, _id_of(api, "agent", "support"), size.runs)
    settle(store)
    return api


def script() -> Callable[[dict[str, Any]], Any]:
    writer, others = case_writer_replies(), gift_shop.script()
    return lambda body: _review(body) or writer(body) or others(body)


def _review(body: dict[str, Any]) -> str | None:
    return '{"findings": []}' if "'findings'" in str(body.get("response_format")) else None


def _id_of(api: Api, kind: str, name: str) -> str:
    return api.query(f'{{ {kind}(name: "{name}") {{ id }} }}')[kind]["id"]


def _add_material(gifts: gift_shop.GiftShop, server: ModelServer, size: Size) -> None:
    api = gifts.api
    for kind in ("skill", "contextFile"):
        api.do(f"{kind}Create", name="policy", description="Returns", body=shop.STALE)
    api.do("webhookCreate", name="hook", url=server.url, types=["agent.budget"])
    with _repeated(api.store, size.documents, only=("document", "document_text")):
        gifts.add_document("bulbs.md", "Every lamp fits an E27 bulb.")
    api.do("suiteCreate", dataset=_id_of(api, "dataset", "questions"), name="gate")
    for number in range(size.versions):
        shop.write_instructions(api, gifts.agent, f"{shop.INSTRUCTIONS}This is take {number}.\n")
        api.do("agentPublish", id=gifts.agent)


def _add_history(gifts: gift_shop.GiftShop, size: Size) -> None:
    api = gifts.api
    gifts.start().do("sessionDiscard")  # The topics that it finds exist only once.
    gifts.write_draft()
    (suite,) = api.query("{ suites { nodes { id } } }")["suites"]["nodes"]
    with _repeated(api.store, size.rounds):
        gifts.start().go_on(2).do("sessionDiscard")
        api.do("suiteRun", id=suite["id"], confirmedUsd="10000")
        api.do("evaluationRun", type="ANSWER", confirmedUsd="10000")
        api.work()


def _add_agents(api: Api, size: Size) -> None:
    spec = {"model": "main", "instructions": shop.INSTRUCTIONS, "modelSettings": {"maxTokens": 100}}
    api.do(
        "agentPublish", id=api.do("agentCreate", "agent { id }", name="support", spec=spec)["id"]
    )
    with _repeated(api.store, size.agents):
        agent = api.do("agentCreate", "agent { id }", name="other", spec=spec)["id"]
        api.do("agentPublish", id=agent)
        dataset = api.do("datasetCreate", "dataset { id }", name="others", agent=agent)["id"]
        api.do(
            "datasetImport", id=dataset, file={"name": "c.jsonl", "text": shop.jsonl(shop.CASES)}
        )


def _add_regression(api: Api, server: ModelServer, size: Size) -> None:
    """One case in ten fails."""
    agent = _id_of(api, "agent", "support")
    dataset = api.do("datasetCreate", "dataset { id }", name="regression", agent=agent)["id"]
    cases = (
        {"id": f"c{n}", "input": f"Where will parcel{n}x go?", "tags": [f"tag{n % 10}"]}
        | {"contains": "Canada" if n % 10 else "Chile"}
        for n in range(size.cases)
    )
    api.do("datasetImport", id=dataset, file={"name": "cases.jsonl", "text": shop.jsonl(cases)})
    api.do("evalRunStart", dataset=dataset, confirmedUsd="10000", concurrency=128)
    api.work()
    server.requests, server.headers = [], []


def _add_lines(api: Api, agent: str, count: int) -> None:
    known = {"organisation_id": api.caller.organisation_id, "member_id": api.caller.member_id}
    with api.store.writing(api.caller) as tx:
        rows = Series(tx.db.connection(), count, **known, subject_id=agent, about_id=agent)
        audited = {"action": "'agent.published'", "detail": "''", "through_architect": "false"}
        rows.insert("audit_entry", "aud", 1, **audited)
        told = {"key": "'line ' || n", "kind": "'suite_not_passed'", "title": "'A suite failed.'"}
        rows.insert("notification", "not", 5, **told, in_app="true", mail_attempts="0")
        rows.insert("event", "", 1, sequence="-n - 1", topic=f"'{agent}'", kind="'runs.recorded'")


def keep_up(store: Store) -> None:
    """What a server does every few seconds."""

    async def sweep() -> None:
        for task in UPKEEP:
            await task(store)

    asyncio.run(sweep())


@contextlib.contextmanager
def _repeated(store: Store, times: int, only: tuple[str, ...] = ()) -> Iterator[None]:
    """What is added inside is there so many times afterwards. The copies have older ids."""
    tables = [t for t in metadata.sorted_tables if t.name in (only or {t.name} - _NOT_COPIED)]
    before = {table: _rows(store, table) for table in tables}
    yield
    added = {t: [row for k, row in _rows(store, t).items() if k not in before[t]] for t in tables}
    own = {row["id"][-24:] for rows in added.values() for row in rows if "id" in row}
    with store.writing(None) as tx:
        for table, rows in added.items():
            if copies := [_copy(row, own, n) for n in range(1, times) for row in rows]:
                tx.db.connection().execute(_plain(table).insert(), copies)


def _plain(table: sa.Table) -> sa.TableClause:
    """Without the types that would turn its values into objects."""
    return sa.table(table.name, *map(sa.column, table.c.keys()))


def _rows(store: Store, table: sa.Table) -> dict[tuple[Any, ...], dict[str, Any]]:
    is_json = {c.name for c in table.c if isinstance(getattr(c.type, "impl", c.type), sa.JSON)}
    columns = (c.cast(sa.Text).label(c.name) if c.name in is_json else c for c in _plain(table).c)
    with store.reading(None) as tx:
        rows = tx.db.connection().execute(sa.select(*columns)).mappings()
        return {tuple(row[key.name] for key in table.primary_key): dict(row) for row in rows}


def _copy(row: dict[str, Any], own: set[str], number: int) -> dict[str, Any]:
    def older(found: re.Match[str]) -> str:
        return f"{int(found[0], 16) - (number << 64):024x}" if found[0] in own else found[0]

    copy = {name: _ID.sub(older, v) if isinstance(v, str) else v for name, v in row.items()}
    if "name" in row and "organisation_id" in row:
        copy["name"] = f"{number}-{row['name']}"
    return copy
