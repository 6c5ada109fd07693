import json

import numpy as np

from examples import train_and_enter


def test_the_example_learns_to_beat_random_in_a_match(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    np.save(train_and_enter.WEIGHTS, train_and_enter.train(games=128, steps=300))
    learner = f"{train_and_enter.__file__}:Learner"
    result = cli(
        "match", learner, "random", "--games", 60, "--seed", 1, "--move-seconds", 60, "--json"
    )
    standing = json.loads(result.stdout)["agents"][0]
    assert standing["forfeits"] == 0
    assert standing["interval"][0] > 0.7  # Untrained, it wins about half.
