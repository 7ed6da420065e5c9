"""A trial goes in rounds: users work, a few faults happen, all comes to rest, and is audited."""

import contextlib
import random
import time

from sqlmodel import select

from models.columns import now
from models.work import Job
from services.work.events import latest_sequence
from tests.faults import audit, faults, users
from tests.faults.provider import Provider
from tests.faults.subscribers import Audience, Subscriber
from tests.servers import eventually

FAULTS_IN_A_ROUND = 7


def drawn(kinds, count, seed):
    """Rounds of faults, each kind about as often. Crashes, which excuse losses, keep to half."""
    chance, chosen = random.Random(seed), []
    while len(chosen) < count:
        chosen += chance.sample(kinds, len(kinds))
    del chosen[count:]
    chosen.sort(key=lambda fault: chance.random() / (2 if fault in faults.CRASHES else 1))
    rounds = [chosen[n : n + FAULTS_IN_A_ROUND] for n in range(0, count, FAULTS_IN_A_ROUND)]
    return chance.sample(rounds, len(rounds))


class Trial:
    def __init__(self, stage, server, seed):
        self.stage, self.server, self.random = stage, server, random.Random(seed)
        api = users.Client(stage)
        self.provider = server.script = Provider(seed)
        self.users = users.Users(api, server)
        users.open_agent(api, server, "clerk", users.numbered(24))
        self.rounds = 0

    def play(self, chosen):
        """What the audit finds after these faults."""
        self.rounds += 1
        self.server.requests.clear()
        self.provider.open_books()
        round_ = Round(self, chosen)
        with contextlib.closing(round_.audience):
            round_.play()
            return audit.findings(round_)


class Round:
    def __init__(self, trial, chosen):
        self.stage, self.provider, self.random = trial.stage, trial.provider, trial.random
        self.faults, self.began = chosen, now()
        self.stored = set()
        """The answers that were in the store before one of the faults."""
        self.aftermath = []
        """What a fault leaves to be waited for."""
        with self.stage.store.reading(None) as tx:
            self.first_sequence = latest_sequence(tx)
        self.users = trial.users
        self.users.prepare()
        self.audience = Audience(self.stage, self.first_sequence)

    def play(self):
        for topic in (None, None, self.users.notes):
            self.audience.add(Subscriber(topic))
        with self.users.at_work():
            for fault in self.faults:
                self._until_busy()
                self.stored |= audit.stored_answers(self)
                fault(self)
            self.provider.seconds = 0.02
            for subscriber in self.audience.subscribers:
                subscriber.habit = "steady"
        for condition in (self._is_at_rest, *self.aftermath):
            eventually(condition)

    def let_time_pass(self):
        time.sleep(self.random.uniform(0.2, 0.8))

    def _until_busy(self):
        books = self.provider.books
        enough = books.billed + self.random.randint(4, 24)
        eventually(lambda: books.billed >= enough)

    def _is_at_rest(self):
        with self.stage.store.reading(None) as tx:
            return tx.db.exec(select(Job.id)).first() is None
