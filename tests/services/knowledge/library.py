"""A made-up knowledge base, used through GraphQL."""

from rules.project import ModelEntry
from services.spending.profiles import save_profile
from tests.scripted.embeddings import embeddings

FILES = {
    "refunds.md": "# Refunds\n\nRefunds arrive within five days.",
    "cards.txt": "Block a lost card in the app.",
    "shipping.html": "<h1>Delivery</h1><p>A parcel takes three days.</p>",
}


def save_embedder(api, server, price=0, model="vectors", provider="openai"):
    server.script = embeddings
    entry = ModelEntry(
        provider=provider, model=model, base_url=server.url, input_price=price, output_price=0
    )
    with api.store.writing(api.caller) as tx:
        save_profile(tx, "embedder", entry)


def create(api, name="handbook", files=FILES, **settings):
    settings = settings or {"keywordsOnly": True}
    base = api.do("knowledgeBaseCreate", "knowledgeBase { id }", name=name, settings=settings)["id"]
    for file, text in files.items():
        add(api, base, file, text)
    return base


def add(api, base, name, text, **more):
    file = {"name": name, "text": text}
    return api.do("documentAdd", "document { id }", knowledgeBase=base, file=file, **more)["id"]


def search(api, query, filters=None, name="handbook"):
    document = """query($name: String!, $query: String!, $filters: JSON) {
        knowledgeBase(name: $name) { search(query: $query, filters: $filters) {
            found notices hits { document { name } heading text score relevant } } } }"""
    return api.query(document, name=name, query=query, filters=filters)["knowledgeBase"]["search"]


def found(api, query, filters=None):
    hits = search(api, query, filters)["hits"]
    return [hit["document"]["name"] for hit in hits if hit["relevant"]]


def embedding(api, base):
    return api.node(base, "KnowledgeBase", "embedding { state passages embedded notice }")[
        "embedding"
    ]
