"""A provider that keeps its own books, and misbehaves on request."""

import asyncio
import json
import random
from collections import Counter
from dataclasses import dataclass, field

from tests import shop
from tests.scripted.server import Drop, Fail, Raw, Say, question_of

NONSENSE = [Raw(), Raw(""), Raw({"choices": "none"}), Raw("[1, 2"), Drop(), Drop("Half an")]
REFUSALS = [Fail(429, headers={"Retry-After": "0.2"}), Fail(429), Fail(500), Fail(503)]
PATIENT_REFUSALS = 3
USAGE = (20, 10)
SPARED = ["clerk"]
"""Models that commands ask, whose budget has no room for spoiled calls."""


@dataclass
class Books:
    questions: dict = field(default_factory=dict)
    """By the serial that ends each of an agent's answers."""
    helper_requests: Counter = field(default_factory=Counter)
    billed: int = 0
    """Calls that it took on, whether or not the caller stayed for the reply."""
    spoiled: int = 0
    """Calls that it may have billed, and gave no usable reply to."""
    most_at_once: Counter = field(default_factory=Counter)
    """By model."""


class Provider:
    """It troubles no request so often that the product would rightly give it up."""

    def __init__(self, seed):
        self._random, self._reply = random.Random(seed), shop.script()
        self.at_once, self._serial = Counter(), 0
        self.open_books()

    def open_books(self):
        self.books, self.mood, self.seconds = Books(), None, 0.2
        self.troubled = Counter()

    async def __call__(self, body):
        model, most = body["model"], self.books.most_at_once
        self.at_once[model] += 1
        most[model] = max(most[model], self.at_once[model])
        try:
            trouble = model not in SPARED and await self._misbehave(json.dumps(body))
            return trouble or await self._answer(body)
        finally:
            self.at_once[model] -= 1

    async def _misbehave(self, request):
        mood = self.mood
        if mood is None or self.troubled[request] >= (PATIENT_REFUSALS if mood == "refuse" else 1):
            return None
        self.troubled[request] += 1
        if mood == "refuse":
            return self._random.choice(REFUSALS)
        self.books.spoiled += 1
        while self.mood == mood == "hang":  # noqa: ASYNC110 - another thread ends it
            await asyncio.sleep(0.05)
        return Drop() if mood == "hang" else self._random.choice(NONSENSE)

    async def _answer(self, body):
        text = self._reply(body)
        self.books.billed += 1
        if "response_format" in body:
            self.books.helper_requests[json.dumps(body)] += 1
        else:
            self._serial += 1
            self.books.questions[self._serial] = question_of(body)
            text += f" #{self._serial}"
        await asyncio.sleep(self.seconds * self._random.uniform(0.75, 1.25))
        return Say(text, usage=USAGE)
