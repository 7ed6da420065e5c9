from tests.gift_shop import FACT, open_gift_shop


def test_from_a_missing_topic_to_a_measured_document(api, model_server, redraft):
    gifts = open_gift_shop(api, model_server)

    result = redraft.json("improve", "shop", "--yes")

    assert result["comparison"]["verdict"] == "BETTER"
    assert (result["understanding"]["missing_knowledge"], result["understanding"]["problem"]) == (
        2,
        None,
    )
    (topic,) = result["topics"]
    assert f"redraft gaps draft {topic['id']}" in redraft("gaps", "list", "shop").stdout
    draft = redraft.json("gaps", "draft", topic["id"], "--yes")
    assert FACT in draft["text"]
    (redraft.cwd / "mine.md").write_text(f"{FACT} Ask at the till.")
    assert "Ask at the till." in redraft("gaps", "edit", draft["id"], "mine.md").stdout
    checked = redraft.json("gaps", "check", draft["id"], "--search", "--yes")
    assert checked["comparison"]["confirmed_fixes"] == 6
    assert redraft.json("gaps", "add", draft["id"])["added"]
    assert gifts.topics("covered") == [{"covered": True}]
