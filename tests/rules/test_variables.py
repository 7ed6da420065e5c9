from rules.variables import fill, missing, names

TEXT = '{{a}} {{ b }} {{c}} {} {"k": {"n": 1}} {{"k": 1}}'


def test_only_names_in_double_braces_are_variables():
    assert names(TEXT) == {"a", "b", "c"}
    assert missing(TEXT, {"b": ""}) == ["a", "c"]


def test_filling_takes_one_pass_and_leaves_the_rest():
    assert fill(TEXT, {"a": "{{b}}", "b": r"\1"}) == r"{{b}} \1" + TEXT[13:]
