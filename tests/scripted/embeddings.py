"""A script for `model_server` that embeds texts by the made-up topics that they mention."""

from tests.scripted.server import Raw

TOPICS = (("refund", "money back"), ("card", "plastic"), ("salary", "wage"), ("parcel", "package"))


def vector_of(text):
    topics = [float(any(word in text.lower() for word in topic)) for topic in TOPICS]
    return [*topics, 0.0 if any(topics) else 1.0]


def embeddings(body):
    data = [
        {"object": "embedding", "index": index, "embedding": vector_of(text)}
        for index, text in enumerate(body["input"])
    ]
    tokens = sum(len(text.split()) for text in body["input"])
    usage = {"prompt_tokens": tokens, "total_tokens": tokens}
    return Raw({"object": "list", "model": body["model"], "data": data, "usage": usage})
