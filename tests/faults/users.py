"""People who go on using the API whatever happens, and note what it acknowledged."""

import contextlib
import itertools
import random
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import httpx2
import sqlalchemy as sa

from tests import shop, wizard
from tests.servers import PATIENCE, Remote, eventually

CASES, CONCURRENCY = 60, 16
BUDGET = "5"


class Unavailable(Exception):
    """The request may or may not have taken effect."""


class Client(Remote):
    """Asks any server that is up."""

    def __init__(self, stage):
        super().__init__("", stage.key)
        self._stage = stage

    def query(self, query, /, **variables):
        try:
            url = random.choice(list(self._stage.urls.values()))
            reply = self.http.post(f"{url}/graphql", json={"query": query, "variables": variables})
        except (IndexError, httpx2.NetworkError, httpx2.RemoteProtocolError) as error:
            raise Unavailable from error
        answer = reply.json()
        codes = {error["extensions"]["code"] for error in answer.get("errors", ())}
        if codes == {"UNAVAILABLE"}:
            raise Unavailable
        assert not codes, answer
        return answer["data"]

    def is_beyond_doubt(self):
        """Whether a write that got no answer has ended, so that a look shows what became of it."""
        with contextlib.suppress(sa.exc.DBAPIError), self._stage.writing():
            return True
        return False


def open_agent(api, server, name, cases, runs=()):
    """A published shop with a model of the same name. Answers its id and its dataset's."""
    profile = {"provider": "openai", "model": name, "baseUrl": server.url, "contextTokens": 100_000}
    api.do("modelProfileSave", name=name, profile=profile | {"inputPrice": 1, "outputPrice": 1})
    spec = {"model": name, "instructions": shop.INSTRUCTIONS, "modelSettings": {"maxTokens": 100}}
    agent = api.do("agentCreate", "agent { id }", name=name, spec=spec)["id"]
    dataset = api.do("datasetCreate", "dataset { id }", name=name, agent=agent)["id"]
    if cases:
        api.do("datasetImport", id=dataset, file={"name": "c.jsonl", "text": shop.jsonl(cases)})
    if runs:
        api.do("runsImport", agent=agent, file={"name": "r.jsonl", "text": shop.jsonl(runs)})
    api.do("agentPublish", id=agent)
    return shop.Shop(agent, dataset)


def numbered(count):
    return [{"input": f"Can I return item {n}?", "contains": "days"} for n in range(count)]


class Users:
    """Each has a step, which answers True when it has no more to do in this round."""

    def __init__(self, api, server):
        self._api, self._server, self._numbers = api, server, itertools.count()
        self._bulk = open_agent(api, server, "bulk", numbered(CASES))
        self._chatty = open_agent(api, server, "chatty", []).agent
        self.improved = None

    def prepare(self):
        """While nothing is wrong yet. A session goes on from the halt that it has reached."""
        name = f"round-{next(self._numbers)}"
        notes = {"name": f"notes-{name}", "agent": self._chatty}
        self.notes = self._api.do("datasetCreate", "dataset { id }", **notes)["id"]
        if self.improved is None or any(each["status"] != "WAITING" for each in self._sessions()):
            shop_of = wizard.CASES, shop.CONVERSATIONS
            self.improved = open_agent(self._api, self._server, name, *shop_of).agent
        self.written, self.started, self._chats, self.retries = [], [], [], 0
        self.enough, self._abandoned = threading.Event(), threading.Event()

    @contextlib.contextmanager
    def at_work(self):
        """The block's end waits until each has brought its work to an end."""
        steps = {self._write: 0.15, self._chat: 0.3, self._evaluate: 0.3, self._improve: 0.3}
        with ThreadPoolExecutor(len(steps)) as pool:
            running = [pool.submit(self._repeat, *each) for each in steps.items()]
            try:
                yield
                self.enough.set()
                for each in running:
                    each.result(PATIENCE)
            finally:
                self._abandoned.set()

    def _repeat(self, step, pause):
        """On a slow machine it asks less often, so that no backlog builds up."""
        took = 0
        while not self._abandoned.wait(max(pause, 0 if self.enough.is_set() else 3 * took)):
            began = time.monotonic()
            try:
                if step():
                    return
            except Unavailable:
                eventually(self._api.is_beyond_doubt)
            took = min(time.monotonic() - began, 1)

    def _write(self):
        text = f"Note {next(self._numbers)}"
        self._api.do("casesCreate", dataset=self.notes, cases=[{"input": text}])
        self.written.append(text)
        return self.enough.is_set()

    def _chat(self):
        api, agent = self._api, self._chatty
        if not self._chats or api.node(self._chats[-1], "Run", "status")["status"] != "RUNNING":
            chat = {"input": f"Can I return parcel {next(self._numbers)}?"}
            self._chats.append(self._note(api.do("agentRun", "run { id }", agent=agent, chat=chat)))
        return self.enough.is_set()

    def _evaluate(self):
        found = self._api.node(self._bulk.agent, "Agent", "evalRuns(first: 1) { nodes { status } }")
        if any(run["status"] in ("QUEUED", "RUNNING") for run in found["evalRuns"]["nodes"]):
            return False
        if not self.enough.is_set():
            run = {"dataset": self._bulk.dataset, "concurrency": CONCURRENCY}
            self._note(self._api.do("evalRunStart", "evalRun { id }", confirmedUsd=BUDGET, **run))
            return False
        return True

    def _improve(self):
        api, agent = self._api, self.improved
        match self._sessions():
            case []:
                start = {"agent": agent, "budgetUsd": BUDGET, "confirmedUsd": BUDGET}
                self._note(api.do("sessionStart", "session { id }", **start))
            case [{"status": "WAITING", "id": session}] if not self.enough.is_set():
                api.do("sessionContinue", id=session, confirmedUsd=BUDGET)
            case [{"status": "FAILED", "id": session}]:
                self.retries += 1
                api.do("sessionRetry", id=session, moreUsd="1")
            case [{"status": status}]:
                return status not in ("QUEUED", "RUNNING")
        return False

    def _sessions(self):
        found = self._api.node(self.improved, "Agent", "sessions { nodes { id status } }")
        return found["sessions"]["nodes"]

    def _note(self, started):
        self.started.append(started["id"])
        return started["id"]
