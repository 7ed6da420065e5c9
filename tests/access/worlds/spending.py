def seed(side):
    if side.shared:
        profile = {"provider": "openai", "model": "scripted", "baseUrl": side.server.url}
        profile |= {"inputPrice": "1", "outputPrice": "1", "contextTokens": 100_000}
        side.api.do(
            "modelProfileSave", name="main", profile=profile | {"apiKey": side.secret("-1")}
        )
        side.api.do("budgetSet", usd="1000")
        side.example("modelProfileDelete", name="main")
