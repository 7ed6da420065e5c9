"""The made-up shop with correct instructions, and ways to release good and bad versions of it."""

import asyncio
from dataclasses import dataclass

import pytest

from services.app import UPKEEP
from tests import shop
from tests.support import Api

GOOD = shop.INSTRUCTIONS.replace(shop.STALE, shop.CURRENT)
BAD = GOOD.replace("Canada", "Chile")
CASES = [shop.CASES[0], shop.CASES[1], shop.CASES[-1]]
RUN = "id trigger version baselineVersion outcome reasons evalRun { id status }"


@dataclass
class Releases:
    api: Api
    agent: str
    dataset: str
    production: str

    def publish(self, instructions):
        shop.write_instructions(self.api, self.agent, instructions)
        self.api.do("agentPublish", id=self.agent)

    def state(self, environment=None):
        """The version that it serves, and the one that it waits for."""
        selection = "version { number } awaitedVersion { number }"
        found = self.api.node(environment or self.production, "Environment", selection)
        return tuple(version and version["number"] for version in found.values())

    def suite(self, name="gate", api=None, environment="production", **settings):
        given = {"name": name, "environment": environment, "settings": settings}
        return (api or self.api).do("suiteCreate", "suite { id }", dataset=self.dataset, **given)[
            "id"
        ]

    def runs(self, suite):
        return self.api.node(suite, "Suite", f"runs {{ nodes {{ {RUN} }} }}")["runs"]["nodes"]

    def run(self, suite, **arguments):
        self.api.do("suiteRun", id=suite, confirmedUsd="10", **arguments)
        self.api.work()
        return self.runs(suite)[0]

    def pinned(self, name="staging"):
        made = self.api.do("environmentCreate", "environment { id }", agent=self.agent, name=name)
        return made["id"]


def open_releases(api, server, cases=CASES):
    opened = shop.open_shop(api, server, GOOD, runs=[], cases=cases)
    (production,) = api.node(opened.agent, "Agent", "environments { id }")["environments"]
    return Releases(api, opened.agent, opened.dataset, production["id"])


@pytest.fixture
def releases(api, model_server):
    return open_releases(api, model_server)


def keep_up(api, workers=1):
    async def sweep():
        await asyncio.gather(*(task(api.store) for task in UPKEEP for _ in range(workers)))

    asyncio.run(sweep())


def titles(api):
    return [
        n["title"]
        for n in api.query("{ notifications { nodes { title } } }")["notifications"]["nodes"]
    ]
