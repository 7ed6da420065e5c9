"""Colleagues, keys and budgets."""

ORDER = 20


def seed(world):
    api = world.api
    world.join("Bruno Lindqvist", "BUILDER")
    world.join("Chiara Romano", "OPERATOR")
    world.join("Dev Patel", "VIEWER")
    api.do("invitationCreate", email="elif@example.com", role="MEMBER")
    api.do("keyCreate", name="laptop")
    limits = {"permissions": ["VIEW", "RUNS_RECORD"], "resource": world.ids["support"]}
    api.do("programCreate", name="shop-app", role="MEMBER", limits=limits)
    api.do("budgetSet", usd="40")
    api.do("budgetSet", usd="15", agent=world.ids["support"])
    api.do("endpointSave", name="returns-service", endpoint={"url": f"{world.server.url}/returns"})
    api.do("webhookCreate", name="ci", url=f"{world.server.url}/hooks", types=["agent.published"])
