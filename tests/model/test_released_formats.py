"""Models that users exported with a release must score the same in every later one.

`model-v1.json` is a trained model cut down to one tree per forest. Never rewrite it.
"""

from pathlib import Path

from tests.repos import branchy_function


def test_a_version_1_model_still_gives_its_scores(repo):
    repo.commit("Add", {"src/a.py": branchy_function("load", 3)})
    repo.stage({"src/a.py": branchy_function("load", 5).replace("(limit)", "(limit + 1)")})
    result = repo.json("check", "--model", Path(__file__).with_name("model-v1.json"))
    (file,) = result["review_order"]
    assert (result["model"], result["notes"]) == ("trained", [])
    assert (result["risk"], file["risk"], file["lines"][0]["line"]) == (0.392169, 0.323153, 10)
