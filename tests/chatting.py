"""Agents with tools, and the means to talk to them and to evaluate them."""

from dataclasses import dataclass

from tests.scripted.server import Say
from tests.shop import jsonl
from tests.support import Api

RUN = """id status output error source version costUsd skills contextFiles passages { document }
    toolCalls { name arguments result outcome specialist } approvals { id tool arguments state }
    requestedCalls { id name arguments } delegates { source output agent { name } }"""


def results_of(body):
    return [message["content"] for message in body["messages"] if message["role"] == "tool"]


def offered(body):
    return {tool["function"]["name"]: tool["function"] for tool in body.get("tools", ())}


def calling(*calls):
    """A model that makes these calls at once, and then answers with their results."""
    return lambda body: " | ".join(results_of(body)) or Say(None, calls)


@dataclass
class Bot:
    api: Api
    id: str

    def start(self, question="Hello", **chat):
        chat = {"input": question, **chat}
        return self.api.do("agentRun", "run { id }", agent=self.id, chat=chat)["id"]

    def outcome(self, run_id):
        """The run, once no job is left."""
        self.api.work()
        return self.api.node(run_id, "Run", RUN)

    def ask(self, question="Hello", **chat):
        return self.outcome(self.start(question, **chat))

    def decide(self, run, approve=True, **arguments):
        for approval in run["approvals"]:
            if approval["state"] == "WAITING":
                self.api.do("approvalDecide", id=approval["id"], approve=approve, **arguments)
        return self.outcome(run["id"])

    def dataset(self, *cases):
        made = self.api.do("datasetCreate", "dataset { id }", name="cases", agent=self.id)["id"]
        self.api.do("datasetImport", id=made, file={"name": "c.jsonl", "text": jsonl(cases)})
        return made

    def evaluate(self, *cases):
        """The eval run's id, once it has been worked on."""
        started = self.api.do(
            "evalRunStart", "evalRun { id }", dataset=self.dataset(*cases), confirmedUsd="1000"
        )
        self.api.work()
        return started["id"]

    def eval_answers(self):
        return self.api.node(self.id, "Agent", f"runs(source: EVAL) {{ nodes {{ {RUN} }} }}")[
            "runs"
        ]["nodes"]


def make_bot(api, server, name="bot", **spec):
    """A published agent on the scripted model."""
    profile = {"provider": "openai", "model": "scripted", "baseUrl": server.url}
    api.do("modelProfileSave", name="main", profile=profile | {"inputPrice": 1, "outputPrice": 1})
    spec = {"model": "main", "instructions": f"You are {name}.", **spec}
    agent = api.do("agentCreate", "agent { id }", name=name, spec=spec)["id"]
    api.do("agentPublish", id=agent)
    return Bot(api, agent)
