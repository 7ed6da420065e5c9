"""`workshop`: an agent with knowledge, a skill, a context file, suites, drafts and reports."""

from tests.console.seeds.bicycles import INSTRUCTIONS, add_shop, evaluate
from tests.console.world import days_ago
from tests.scripted.case_writer import case_writer_replies
from tests.shop import write_instructions

INTRODUCTION, POLICY = INSTRUCTIONS.split("rules:\n")
PAGES = {
    "returns.md": "# Returns\n\nUnused items can be returned within **30 days** for a refund.",
    "delivery.md": "# Delivery\n\nDelivery costs $8. Orders arrive in 3 working days.",
    "warranty.md": "# Warranty\n\nFrames have a 10-year warranty, and other parts two years.",
}
SEARCHES = [
    ("Can unused items be returned?", "returns.md", "returns"),
    ("What does delivery cost?", "delivery.md", "delivery"),
    ("How long is the warranty on frames?", "warranty.md", "warranty"),
    ("When is my money back?", "returns.md", "returns"),
]
TRACED = {
    "input": "And is the frame of my order A-1042 still covered?",
    "history": [
        {"role": "user", "content": "Hi, my bike makes a cracking noise."},
        {"role": "assistant", "content": "I am sorry to hear that. Where does it come from?"},
    ],
    "output": "Yes. You bought it in **March 2021**, and frames have a 10-year warranty.",
    "toolCalls": [{"name": "find_order", "arguments": {"id": "A-1042"}, "result": "March 2021"}],
    "passages": [{"document": "warranty.md", "text": PAGES["warranty.md"]}],
    "rating": "UP",
    "comment": "Quick and clear.",
    "conversation": "c-77",
    "version": 2,
    "latencyMs": 1840,
    "costUsd": "0.0123",
}


def add_handbook(world, name="manual"):
    """A knowledge base with the dataset `NAME-searches`, of whose four cases the last fails."""
    api = world.api
    base = api.do(
        "knowledgeBaseCreate",
        "knowledgeBase { id }",
        name=name,
        description="The help pages.",
        settings={"keywordsOnly": True},
    )["id"]
    for page, text in PAGES.items():
        api.do("documentAdd", knowledgeBase=base, file={"name": page, "text": text})
    dataset = api.do("datasetCreate", "dataset { id }", name=f"{name}-searches", knowledgeBase=base)
    cases = [{"input": q, "expectedDocuments": [page], "tags": [tag]} for q, page, tag in SEARCHES]
    api.do("casesCreate", dataset=dataset["id"], cases=cases)
    world.ids |= {name: base, f"{name}-searches": dataset["id"]}
    return base


def add_refund_page(world, base):
    """The page that lets the handbook's last case pass."""
    text = PAGES["returns.md"] + " Your money is back within a week."
    file = {"name": "returns.md", "text": text}
    world.api.do("documentAdd", knowledgeBase=base, file=file, replace=True)


def report(world, **selector):
    world.api.do("evaluationRun", confirmedUsd="9", **selector)
    world.api.work()


def add_workshop(world):
    """An agent whose outdated rules are in the context file `shop-rules`."""
    api, agent = world.api, add_shop(world, "workshop", f"{INTRODUCTION}rules:\n")
    made = api.do(
        "contextFileCreate",
        "contextFile { id }",
        name="shop-rules",
        description="What we promise customers.",
        body=POLICY,
    )
    api.do("agentDraftUpdate", id=agent, revision=1, spec={"contextFiles": ["shop-rules"]})
    api.do("agentPublish", id=agent)
    world.ids["shop-rules"] = made["id"]
    return agent


def seed(world):
    agent = add_workshop(world)
    _knowledge(world)
    _skill(world)
    _suites(world)
    _eval_runs(world, agent)
    _proposal(world, agent)
    _drafts(world)
    world.api.do("runsRecord", agent=agent, runs=[TRACED])


def _knowledge(world):
    with days_ago(2):
        base = add_handbook(world)
        report(world)
    add_refund_page(world, base)
    report(world)


def _skill(world):
    steps = "1. Ask for the order number.\n2. Offer a slot on Tuesday.\n"
    about = {"name": "book-a-repair", "description": "How to book a bike into the workshop."}
    skill = world.api.do("skillCreate", "skill { id }", body=steps, **about)["id"]
    steps = steps.replace("Tuesday", "a weekday") + "3. Confirm it by e-mail.\n"
    world.api.do("skillUpdate", id=skill, version=1, body=steps)


def _suites(world):
    nightly = {"schedule": "0 3 * * *", "onChange": True, "minPassRate": 0.8}
    for name, settings in {"release-guard": {"guards": True}, "nightly": nightly}.items():
        dataset = world.ids["workshop-questions"]
        suite = world.api.do(
            "suiteCreate", "suite { id }", dataset=dataset, name=name, settings=settings
        )
        world.api.do("suiteRun", id=suite["id"], confirmedUsd="9")
        world.ids[name] = suite["id"]
        world.api.work()


def _eval_runs(world, agent):
    report(world, type="ANSWER", scope="workshop")
    lines = "- Items are returned within 30 days.\n- Delivery costs $8.\n- The warranty varies.\n"
    write_instructions(world.api, agent, f"{INTRODUCTION}rules:\n{lines}")
    world.ids["comparison"] = evaluate(world, "workshop", compare=True)
    world.ids["models"] = evaluate(world, "workshop", models=["small"])
    world.ids["stability"] = evaluate(world, "workshop", stability=True)


def _proposal(world, agent):
    api, file = world.api, world.ids["shop-rules"]
    api.do("bodyImprove", id=file, model="main", confirmedUsd="9")
    api.work()
    proposal = api.node(file, "ContextFile", "proposal { id }")["proposal"]
    api.do("bodyProposalCheck", id=proposal["id"], agent=agent, confirmedUsd="9")
    api.work()


def _drafts(world):
    world.scripts.append(case_writer_replies())
    sources = {"ratedDown": 3, "topics": ["gift cards"], "perTopic": 1}
    world.api.do(
        "casesWrite", dataset=world.ids["workshop-questions"], sources=sources, confirmedUsd="9"
    )
    world.api.work()
