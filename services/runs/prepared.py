"""A candidate with everything loaded that answering needs."""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from llm.endpoints import EndpointAddress
from models.connections import Endpoint
from rules.capabilities import Delegation
from rules.connections import McpTool
from rules.errors import invalid
from rules.spec import Candidate, Spec, Specialist
from rules.tools import Tool, tools_of
from rules.values import digest
from services.agents.specialists import specialist_version
from services.knowledge import search
from services.runs.connections import credential_of, remotes_named
from services.runs.material import Material, load_material
from services.runs.servers import Server, load_servers
from services.spending.profiles import Model, load_model
from services.work.store import Store
from services.work.transaction import Tx

MAX_DEPTH = 3
MAX_SPECIALISTS = 200


@dataclass(frozen=True, slots=True)
class Delegate:
    agent_id: str
    version: int
    prepared: "Prepared"


@dataclass(frozen=True)
class Prepared:
    store: Store
    organisation_id: str
    candidate: Candidate
    model: Model
    material: Material
    searchable: search.Searchable | None
    servers: dict[str, Server]
    specialists: dict[str, Delegate]
    endpoint: EndpointAddress | None

    @property
    def spec(self) -> Spec:
        return self.candidate.spec

    @property
    def delegation(self) -> Delegation:
        return self.spec.capabilities.specialists or Delegation()

    @cached_property
    def fingerprint(self) -> str:
        """It changes with anything stored that can change an answer."""
        bound = [
            *self.material.texts(),
            *([self.searchable.fingerprint] if self.searchable else []),
            *(server.address.url for server in self.servers.values()),
            *(each.prepared.fingerprint for each in self.specialists.values()),
            *([self.endpoint.url] if self.endpoint else []),
        ]
        return digest(self.candidate.stored(), self.model.fingerprint, *bound)

    @property
    def reusable(self) -> bool:
        """Whether earlier answers under its fingerprint stand for it. An app can change unseen."""
        return not self.endpoint and all(s.prepared.reusable for s in self.specialists.values())

    @property
    def uses_tools(self) -> bool:
        return bool(self.known_tools or self.servers or self.endpoint)

    @cached_property
    def known_tools(self) -> dict[str, Tool]:
        """By key, with each MCP server's tools as they were last listed."""
        return self._tools({name: server.row.tools for name, server in self.servers.items()})

    async def current_tools(self) -> dict[str, Tool]:
        if not self.servers:
            return self.known_tools
        listed = await asyncio.gather(*(each.tools(self.store) for each in self.servers.values()))
        return self._tools(dict(zip(self.servers, listed, strict=True)))

    def _tools(self, listings: Mapping[str, Sequence[McpTool]]) -> dict[str, Tool]:
        tools = tools_of(
            self.spec,
            listings,
            temporary_skills=bool(self.candidate.temporary_skills),
            extra_documents=bool(self.candidate.extra_documents),
        )
        return {tool.key: tool for tool in tools}


def prepare(tx: Tx, candidate: Candidate) -> Prepared:
    """What is bound belongs to the agent, whoever runs it. Search keeps to the caller's access."""
    return _prepare(tx, candidate, (), [])


def _prepare(tx: Tx, candidate: Candidate, path: tuple[str, ...], seen: list[str]) -> Prepared:
    spec = candidate.spec
    searches = spec.knowledge or candidate.extra_documents
    return Prepared(
        tx.store,
        tx.organisation_id,
        candidate,
        load_model(tx, spec.model),
        load_material(tx, candidate),
        search.prepare(tx, spec.knowledge) if searches else None,
        load_servers(tx, [binding.name for binding in spec.mcp_servers]),
        {each.name: _delegate(tx, each, path, seen) for each in spec.specialists},
        _endpoint(tx, spec.endpoint) if spec.endpoint else None,
    )


def _delegate(tx: Tx, specialist: Specialist, path: tuple[str, ...], seen: list[str]) -> Delegate:
    path = (*path, specialist.name)
    seen.append(specialist.name)
    if len(path) > MAX_DEPTH:
        raise invalid(f"Specialists go at most {MAX_DEPTH} deep: {' > '.join(path)}.")
    if len(seen) > MAX_SPECIALISTS:
        raise invalid(f"An agent reaches at most {MAX_SPECIALISTS} specialists, theirs included.")
    version = specialist_version(tx, specialist)
    prepared = _prepare(tx, Candidate(spec=version.spec), path, seen)
    return Delegate(version.agent_id, version.number, prepared)


def _endpoint(tx: Tx, name: str) -> EndpointAddress:
    (row,) = remotes_named(tx, Endpoint, [name])
    secret = credential_of(tx, row)
    return EndpointAddress(
        name, row.url, secret, row.private_network, row.timeout, row.honours_isolation
    )
