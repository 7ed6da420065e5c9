"""A knowledge base as the side of an eval run: it answers a case with its search results."""

import time
from dataclasses import dataclass

from llm import tokens
from llm.helpers import Calls, Workload
from llm.messages import Usage
from models.datasets import Dataset
from models.knowledge import KnowledgeBase
from rules.cases import CaseContent
from rules.conversation import Answer, Passage
from rules.money import Price
from rules.permissions import Permission
from services.access.policy import require
from services.knowledge import search
from services.knowledge.embedders import ADDED_TOKENS
from services.runs.transcript import Answered
from services.spending.gateway import Gateway, price_of
from services.work.store import Store
from services.work.transaction import Tx

RESULTS = 5


@dataclass(frozen=True, slots=True)
class Searcher:
    name: str
    store: Store
    searchable: search.Searchable

    @property
    def fingerprint(self) -> str:
        return self.searchable.fingerprint

    def price(self, case: CaseContent) -> Price:
        embedder = self.searchable.sources[0].embedder
        if embedder is None or embedder.model is None:
            return Price()
        likely = Calls(1, tokens.likely(case.input), 0)
        at_most = Calls(1, tokens.at_most(case.input) + ADDED_TOKENS, 0)
        return price_of(embedder.model, Workload((likely,), (at_most,)))

    async def warm(self) -> None:
        if not self.searchable.paid:
            await search.search(self.store, self.searchable, self.name)

    async def answer(self, case: CaseContent, gateway: Gateway) -> Answered:
        """The passages' text stands for the answer, so that checks such as `contains` apply."""
        began = time.monotonic()
        found = await search.search(
            self.store, self.searchable, case.input, RESULTS, gateway=gateway
        )
        answer = Answer(
            output="\n\n".join(hit.text for hit in found.hits),
            passages=tuple(Passage(document=hit.document, text=hit.text) for hit in found.hits),
            latency_ms=round((time.monotonic() - began) * 1000),
        )
        return Answered(answer, Usage())


def searcher_for(tx: Tx, dataset: Dataset) -> Searcher:
    base = require(tx, KnowledgeBase, dataset.knowledge_base_id or "", Permission.RUN)
    return Searcher(base.name, tx.store, search.prepare(tx, [base.name]))
