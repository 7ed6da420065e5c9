"""Search: how often it finds the right paragraph of XQuAD, and how its time grows with size.

    python -m benchmarks.search PATH/xquad.en.json [--json]

Both use the local embedding model. For the timing, made-up passages are drawn from XQuAD's words
and stored with random vectors, which cost a search the same as real ones.
"""

import argparse
import asyncio
import json
import random
import statistics
import tempfile
import time
from pathlib import Path

import numpy as np
from sqlmodel import select

from llm.embeddings import local, packed
from models.knowledge import Chunk
from rules.documents.upload import read_upload
from rules.knowledge import SearchSettings
from services.access.callers import installation_owner
from services.app import open_store, work_off_own_jobs
from services.knowledge import indexing
from services.knowledge.bases import create_base
from services.knowledge.documents import add_document
from services.knowledge.job import store_vectors
from services.knowledge.search import prepare, search
from services.work import outbox
from services.work.settings import Settings
from services.work.transaction import chunks

PASSAGES_IN_DOCUMENT = 100
WORDS_IN_PASSAGE = 100
TIMED_QUERIES = 200


def read_xquad(path):
    """Paragraphs by file name, and each question with the name of its paragraph."""
    found = [p for article in json.loads(path.read_text())["data"] for p in article["paragraphs"]]
    paragraphs = {f"p{number}.txt": each["context"] for number, each in enumerate(found)}
    pairs = zip(paragraphs, found, strict=True)
    return paragraphs, [(qa["question"], name) for name, each in pairs for qa in each["qas"]]


def fill(store, name, files, **settings):
    with store.writing(installation_owner(store)) as tx:
        base = create_base(tx, name, settings=SearchSettings(**settings))
        for file, text in files.items():
            add_document(tx, base.id, read_upload(file, text.encode()))
    return base


async def ask(store, owner, name, query):
    return await search(store, await store.read(owner, prepare, [name]), query)


async def recall(store, name, paragraphs, questions, **settings):
    """Of the passages that an agent would be given: the relevant ones among the first five."""
    fill(store, name, paragraphs, **settings)
    await work_off_own_jobs(store, asyncio.Event())
    owner, right = installation_owner(store), 0
    for question, paragraph in questions:
        found = await ask(store, owner, name, question)
        right += paragraph in {hit.document for hit in found.passages}
    return right / len(questions)


def fill_made_up(store, size, words):
    draw, numbers = random.Random(size), np.random.default_rng(size)
    files = {
        f"d{number}.md": "".join(
            f"#\t\n{' '.join(draw.choices(words, k=WORDS_IN_PASSAGE))}\n"
            for _ in range(PASSAGES_IN_DOCUMENT)
        )
        for number in range(size // PASSAGES_IN_DOCUMENT)
    }
    base = fill(store, f"size{size}", files)
    with store.writing(installation_owner(store)) as tx:
        outbox.withdraw(tx, indexing.JOB, base.id)
        for ids in chunks(tx.db.exec(select(Chunk.id).where(Chunk.base_id == base.id)).all()):
            pairs = zip(ids, packed(numbers.normal(size=(len(ids), 384))), strict=True)
            store_vectors(tx, base.id, [{"key": key, "vector": vector} for key, vector in pairs])
    return base.name


async def timing(store, size, words, questions):
    name, owner, times = fill_made_up(store, size, words), installation_owner(store), []
    for question, _ in random.Random(0).sample(questions, TIMED_QUERIES + 1):
        began = time.perf_counter()
        await ask(store, owner, name, question)
        times.append((time.perf_counter() - began) * 1000)
    return {"passages": size, "first_ms": times[0], "median_ms": statistics.median(times[1:])}


async def measure(store, path, small):
    paragraphs, questions = read_xquad(path)
    words = " ".join(paragraphs.values()).split()
    return {
        "questions": len(questions),
        "recall_at_5": await recall(store, "hybrid", paragraphs, questions),
        "keywords_alone": await recall(store, "words", paragraphs, questions, keywords_only=True),
        "sizes": [await timing(store, size, words, questions) for size in (small, small * 10)],
    }


def rows(result):
    small, large = result["sizes"]
    ratio, found = large["median_ms"] / small["median_ms"], result["recall_at_5"]
    return [
        "| Work | Measured | Target | Met |",
        "|---|---|---|---|",
        f"| Recall@5 on {result['questions']:,} XQuAD questions | {found:.3f} (keywords alone: "
        f"{result['keywords_alone']:.3f}) | 0.98 | {'yes' if found >= 0.98 else 'no'} |",
        f"| Search over {large['passages']:,} passages, against {small['passages']:,} | "
        f"{large['median_ms']:.1f} ms against {small['median_ms']:.1f} ms: {ratio:.1f}× (first "
        f"search: {large['first_ms']:,.0f} ms) | at most 10× | {'yes' if ratio <= 10 else 'no'} |",
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("xquad", type=Path, help="the path of xquad.en.json")
    parser.add_argument("--passages", type=int, default=10_000, help="the smaller size")
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    if why := local.why_unavailable():
        parser.error(why)
    with tempfile.TemporaryDirectory() as home:
        settings = Settings(home=Path(home), database_url=None, redis_url=None)
        store = open_store(settings, holder=outbox.this_process())
        result = asyncio.run(measure(store, options.xquad, options.passages))
        store.close()
    print(json.dumps(result, indent=2) if options.json else "\n".join(rows(result)))


if __name__ == "__main__":
    main()
