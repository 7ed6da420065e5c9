"""The bundled example's bicycle shop, with a month of conversations, versions and eval runs."""

import json
import random
import re
from datetime import UTC, datetime, timedelta

from tests.console.world import days_ago
from tests.scripted.improver import Fix
from tests.scripted.server import Say, question_of, system_of
from tests.shop import write_instructions
from tests.support import ROOT

ORDER = 10

EXAMPLE = ROOT / "cli/example"
INSTRUCTIONS = (EXAMPLE / "support.md").read_text()
CONVERSATIONS = list(map(json.loads, (EXAMPLE / "conversations.jsonl").read_text().splitlines()))
FIXES = [
    Fix("30 days now", "14 days", "Unused items can be returned within 30 days."),
    Fix("at the checkout", "$5", "Delivery costs $8."),
    Fix("ask for a photo", "arrive damaged", "For items that arrive damaged, send us a photo."),
    Fix("Students get", None, "Students get 12% off."),
]
# What a question is about, and the word of the line that answers it.
TOPICS = {
    "damaged|broken|cracked": "damaged",
    "student": "Students",
    "return|send it back": "returned",
    "deliver|shipping": "Delivery",
    "warranty": "warranty",
    "pay|cards": "PayPal",
    "order": "Orders",
}


def reply(body):
    """It repeats the line of its instructions that the question is about."""
    if "online bicycle shop" not in system_of(body):
        return None
    question, lines = question_of(body).lower(), system_of(body).splitlines()
    words = [word for topic, word in TOPICS.items() if re.search(topic, question)][:1]
    found = [line.removeprefix("- ") for word in words for line in lines if word in line]
    return Say(found[0] if found else "Sorry, I do not know.", usage=(900, 30))


def add_shop(world, name, instructions=INSTRUCTIONS):
    """The example as a published agent, with its rated conversations and `NAME-questions`."""
    api = world.api
    if reply not in world.scripts:
        world.scripts.append(reply)
        world.fixes.extend(FIXES)
    spec = {"model": "main", "instructions": instructions, "description": "Answers customers."}
    spec["modelSettings"] = {"maxTokens": 200}
    agent = api.do("agentCreate", "agent { id }", name=name, spec=spec)["id"]
    dataset = api.do("datasetCreate", "dataset { id }", name=f"{name}-questions", agent=agent)["id"]
    api.do("agentPublish", id=agent)
    api.do("runsImport", agent=agent, file=_file("conversations.jsonl"))
    api.do("datasetImport", id=dataset, file=_file("cases.csv"))
    world.ids |= {name: agent, f"{name}-questions": dataset}
    return agent


def evaluate(world, name, **options):
    dataset = world.ids[f"{name}-questions"]
    run = world.api.do(
        "evalRunStart", "evalRun { id }", dataset=dataset, confirmedUsd="9", **options
    )
    world.api.work()
    return run["id"]


def record_traffic(world, name, version, days, complaints=0.1):
    """A few of the example's conversations on each of these days before today."""
    chance, runs = random.Random(f"{name}{version}"), []
    for day in days:
        for _ in range(chance.randint(3, 7)):
            complains = chance.random() < complaints
            told = chance.choice(CONVERSATIONS[:4] if complains else CONVERSATIONS[4:])
            moment = datetime.now(UTC) - timedelta(days=day, minutes=chance.randint(1, 600))
            run = {"input": told["input"], "output": told["output"], "version": version}
            run |= {"createdAt": moment.isoformat(), "latencyMs": chance.randint(500, 2200)}
            run |= {"costUsd": f"{chance.uniform(0.01, 0.03):.4f}", "user": f"u{len(runs) % 9}"}
            if complains or chance.random() < 0.3:
                run |= {"rating": told["rating"].upper(), "comment": told.get("comment")}
            runs.append(run)
    world.api.do("runsRecord", agent=world.ids[name], runs=runs)


def seed(world):
    lines = INSTRUCTIONS.splitlines(keepends=True)
    kiosk = [INSTRUCTIONS.replace("14 days", "30 days")]
    kiosk += [kiosk[-1].replace("$5", "$8")]
    kiosk += [kiosk[-1].replace("be mailed back", "be shown in a photo")]
    kiosk += [kiosk[-1] + "- Students get 12% off.\n"]
    # Oldest first, since ids sort by the order in which things were made.
    for name, wording, days, complaints in (
        ("support", "".join(lines[:5]), range(24, 28), 0.4),
        ("support", "".join(lines[:6]), range(20, 24), 0.3),
        ("support", INSTRUCTIONS, range(20), 0.2),
        ("store-kiosk", kiosk[0], range(11, 16), 0),
        ("store-kiosk", kiosk[1], range(7, 11), 0),
        ("store-kiosk", kiosk[2], range(2, 7), 0),
        ("store-kiosk", kiosk[3], range(2), 0),
    ):
        with days_ago(days.stop):
            version = _release(world, name, wording)
        record_traffic(world, name, version, days, complaints)


def _release(world, name, wording):
    if name in world.ids:
        write_instructions(world.api, world.ids[name], wording)
        world.api.do("agentPublish", id=world.ids[name])
    else:
        add_shop(world, name, wording)
    evaluate(world, name)
    return world.api.node(world.ids[name], "Agent", "latestVersion { number }")["latestVersion"][
        "number"
    ]


def _file(name):
    return {"name": name, "text": (EXAMPLE / name).read_text()}
