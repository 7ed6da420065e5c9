from tests.releases import BAD, GOOD, open_releases


def test_a_promotion_runs_its_guard_and_a_rollback_undoes_an_override(api, redraft, model_server):
    releases = open_releases(api, model_server)
    api.do("environmentUpdate", id=releases.production, follows=False)
    releases.run(releases.suite(guards=True))
    releases.publish(BAD)

    assert "--yes" in redraft("agent", "promote", "shop", expect=2).stderr
    kept_out = redraft("agent", "promote", "shop", "--yes", expect=1).stdout
    forced = redraft.json("agent", "promote", "shop", "--override", "We moved.")
    back = redraft("agent", "rollback", "shop").stdout

    assert "gate: fails on v2\n  1 confirmed regression, with 0 allowed." in kept_out
    assert (forced["promoted"], forced["environment"]["version"]) == (True, 2)
    assert "production serves v1 and is pinned." in back


def test_running_a_suite_lets_in_the_version_that_waited(api, redraft, model_server):
    releases = open_releases(api, model_server)
    releases.suite(guards=True)
    releases.publish(GOOD + "Be kind.")

    (run,) = redraft.json("suite", "run", "shop", "--yes")["suites"]

    assert (run["suite"], run["version"], run["outcome"]) == ("gate", 2, "passes")
    assert redraft("suite", "list", "shop").stdout.splitlines() == [
        "production serves v2 and follows publishes.",
        "  gate (guards): passes on v2",
    ]
