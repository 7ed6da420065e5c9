"""A guarded environment with a history, a suite that ran, and the notifications of that."""

NEEDS = ["shop"]
OPEN = {
    "notificationsMarkRead",
    "notificationPreferenceSet",
    "notificationPreferences",
    "sendsMail",
}


def seed(side):
    api, name = side.api, side.name("staging")
    staging = api.do("environmentCreate", "environment { id }", agent=side.agent, name=name)["id"]
    given = {"name": side.name("gate"), "environment": name, "settings": {"guards": True}}
    suite = api.do("suiteCreate", "suite { id }", dataset=side.dataset, **given)["id"]
    api.do("environmentPromote", id=staging, overrideReason=side.text("It is urgent."))
    api.do("suiteRun", id=suite, confirmedUsd="10")
    api.work()
    side.example("node", id=staging)
    run = {"input": side.talk("Timed?"), "output": side.talk("Yes"), "latencyMs": 5, "costUsd": "1"}
    api.do("runsRecord", agent=side.agent, runs=[run])
