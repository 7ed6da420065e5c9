"""A person who steers an improvement session through the API."""

from dataclasses import dataclass

from tests import shop
from tests.support import Api

STATE = "status step reason"

# Enough questions for three different splits. Each has a word that no other text holds.
CASES = [
    {"id": f"q{n}", "input": f"How long to return item{n}x?", "contains": "30 days"}
    for n in range(20)
] + [{"id": f"s{n}", "input": f"Where will parcel{n}x go?", "contains": "Canada"} for n in range(4)]


@dataclass
class Wizard:
    api: Api
    agent: str
    id: str

    def read(self, selection):
        return self.api.node(self.id, "ImprovementSession", selection)

    def state(self):
        return tuple(self.read(STATE).values())

    def do(self, mutation, **arguments):
        self.api.do(mutation, id=self.id, **arguments)
        self.api.work()
        return self

    def refusal(self, mutation, **arguments):
        return self.api.refusal(mutation, id=self.id, **arguments)["code"]

    def price(self):
        return self.read("nextStepEstimate { atMostUsd }")["nextStepEstimate"]["atMostUsd"]

    def go_on(self, times=1, **arguments):
        for _ in range(times):
            self.do(
                "sessionContinue", confirmedUsd="100" if arguments else self.price(), **arguments
            )
        return self

    def changes(self):
        found = self.read("currentAttempt { changes { suggestion { id } } }")
        return [change["suggestion"]["id"] for change in found["currentAttempt"]["changes"]]

    def as_seen_by(self, api):
        return Wizard(api, self.agent, self.id)


def start(api, agent, budget="5", work=True):
    price = api.node(agent, "Agent", "sessionEstimate { atMostUsd }")["sessionEstimate"]
    started = api.do(
        "sessionStart",
        "session { id }",
        agent=agent,
        budgetUsd=budget,
        confirmedUsd=price["atMostUsd"],
    )
    if work:
        api.work()
    return Wizard(api, agent, started["id"])


def begin(api, server, **shop_options):
    """A session on the shop, at its first halt."""
    return start(api, shop.open_shop(api, server, **{"cases": CASES} | shop_options).agent)
