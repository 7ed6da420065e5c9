"""A made-up agent with one stale fact, and the scripted model that plays it and its helpers."""

import json
from dataclasses import dataclass

from tests.scripted.improver import Fix, improver_replies
from tests.scripted.judge import is_judge, judge_replies
from tests.scripted.server import question_of, system_of

STALE = "Returns are accepted for 14 days."
CURRENT = "Returns are accepted for 30 days."
INSTRUCTIONS = f"You answer questions about our shop.\n{STALE}\nWe ship to Canada.\n"
COMMENT = "It has been 30 days since spring."
GOODS = ["lamp", "sofa", "rug", "desk", "vase", "mirror", "clock", "stool", "shelf", "quilt"]

CONVERSATIONS = [
    {
        "id": "c1",
        "input": "Can I send this back?",
        "output": STALE,
        "rating": "down",
        "comment": COMMENT,
    },
    {"id": "c2", "input": "Do you deliver abroad?", "output": "We ship to Canada.", "rating": "up"},
    {"id": "c3", "input": "Nobody rated this question", "output": "Nor this answer"},
]
CASES = [
    {
        "id": f"{split}-{good}",
        "input": f"{opening} return a {good}?",
        "contains": "30 days",
        "split": split,
    }
    for split, opening, goods in (
        ("train", "When must I", GOODS[:3]),
        ("held_out", "How long to", GOODS[3:]),
    )
    for good in goods
] + [{"id": "ship", "input": "Where will a parcel go?", "contains": "Canada", "split": "held_out"}]


def jsonl(rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


def agent_reply(body):
    """It repeats the line of its instructions that the question is about."""
    topic = "Returns" if "return" in question_of(body) else "ship"
    return next((line for line in system_of(body).splitlines() if topic in line), "I do not know.")


def script(*fixes, agent=agent_reply, **more):
    improver = improver_replies(list(fixes) or [Fix(about=COMMENT, old=STALE, new=CURRENT)], **more)
    judge = judge_replies(lambda name, question, answer, reference: (reference or "") in answer)
    return lambda body: improver(body) or judge(body) or agent(body)


def is_improver(body):
    return "response_format" in body and not is_judge(body)


@dataclass
class Shop:
    agent: str
    dataset: str


def open_shop(api, server, instructions=INSTRUCTIONS, runs=CONVERSATIONS, cases=CASES, price="1"):
    """Set the agent up through the API, and publish it."""
    server.script = script()
    profile = {"provider": "openai", "model": "scripted", "baseUrl": server.url}
    profile["contextTokens"] = 100_000
    api.do(
        "modelProfileSave",
        name="main",
        profile=profile | {"inputPrice": price, "outputPrice": price},
    )
    spec = {"model": "main", "instructions": instructions, "modelSettings": {"maxTokens": 100}}
    agent = api.do("agentCreate", "agent { id }", name="shop", spec=spec)["id"]
    dataset = api.do("datasetCreate", "dataset { id }", name="questions", agent=agent)["id"]
    if runs:
        api.do("runsImport", agent=agent, file={"name": "runs.jsonl", "text": jsonl(runs)})
    if cases:
        api.do("datasetImport", id=dataset, file={"name": "cases.jsonl", "text": jsonl(cases)})
    api.do("agentPublish", id=agent)
    return Shop(agent, dataset)


def write_project(folder, server, cases=CASES):
    """The same agent as a project file."""
    server.script = script()
    indented = "".join(f"      {line}\n" for line in INSTRUCTIONS.splitlines())
    (folder / "conversations.jsonl").write_text(jsonl(CONVERSATIONS))
    (folder / "cases.jsonl").write_text(jsonl(cases))
    (folder / "redraft.yaml").write_text(
        "models:\n"
        f"  main: {{provider: openai, model: scripted, base_url: '{server.url}',\n"
        "         input_price: 1, output_price: 1, context_tokens: 100000}\n"
        "agents:\n"
        "  shop:  # our only agent\n"
        "    model: main\n"
        f"    instructions: |\n{indented}"
        "    runs: conversations.jsonl\n"
        "datasets:\n"
        "  questions: {agent: shop, cases: cases.jsonl}\n"
    )


REPORT = """id status stage reason answersRead answersAvailable proposed stored summary costUsd
    refused { reason message idea }
    suggestions {
        id state passage replacement rationale fitsDraft droppedQuotes
        quotes { text label run { id input } }
    }
    check {
        id caseCount sides { name } results { nodes { exclusion case { key } } }
        comparison { verdict confirmedFixes confirmedRegressions }
    }"""


def start_improving(api, agent, **arguments):
    check = str(arguments.get("check", True)).lower()
    found = api.node(agent, "Agent", f"improveEstimate(check: {check}) {{ atMostUsd }}")
    confirmed = found["improveEstimate"]["atMostUsd"]
    return api.do("agentImprove", "request { id }", id=agent, confirmedUsd=confirmed, **arguments)[
        "id"
    ]


def improve(api, agent, **arguments):
    request = start_improving(api, agent, **arguments)
    api.work()
    return api.node(request, "HelperRequest", REPORT)


def instructions_of(api, agent):
    return api.node(agent, "Agent", "draft { spec { instructions } }")["draft"]["spec"][
        "instructions"
    ]


def write_instructions(api, agent, instructions):
    revision = api.node(agent, "Agent", "draft { revision }")["draft"]["revision"]
    api.do("agentDraftUpdate", id=agent, revision=revision, spec={"instructions": instructions})


def propose(api, agent, passage=STALE, replacement=CURRENT, **more):
    proposal = {"passage": passage, "replacement": replacement, "rationale": "It is stale."} | more
    return api.do("suggestionPropose", "suggestion { id }", agent=agent, proposal=proposal)["id"]
