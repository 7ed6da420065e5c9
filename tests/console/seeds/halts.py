"""An improvement session at each of its halts, each on an agent of its own."""

from tests import wizard
from tests.console.seeds.bicycles import add_shop

ORDER = 30


def seed(world):
    for name, steps in (("email-replies", 0), ("trade-desk", 1), ("website-chat", 2)):
        session = wizard.start(world.api, add_shop(world, name)).go_on(steps)
        world.ids[f"{name}-session"] = session.id
