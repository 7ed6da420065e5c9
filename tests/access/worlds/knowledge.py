"""A knowledge base with a document, a skill and a context file."""

NEEDS = ["shop"]


def seed(side):
    do, keywords = side.api.do, {"keywordsOnly": True}
    base = do(
        "knowledgeBaseCreate", "knowledgeBase { id }", name=side.name("handbook"), settings=keywords
    )
    # The walk searches for "walked".
    file = {"name": f"{side.name('fees')}.md", "text": side.text("We walked to the bank.")}
    do("documentAdd", knowledgeBase=base["id"], file=file)
    for kind in ("skill", "contextFile"):
        text = {"description": side.text("Returns"), "body": side.text("Within 14 days.")}
        do(f"{kind}Create", name=side.name(kind), **text)
