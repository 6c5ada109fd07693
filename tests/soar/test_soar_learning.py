"""Chunking and long-term memory. benchmarks/soar_learning.py measures what is gained."""

import copy
import re

import pytest

from dicewise import DicewiseError
from dicewise.agents import OddsAgent, play_game
from dicewise.michigan import Bid, Pass
from dicewise.soar import train

COMPUTED = """chunk always
sp {p (state <s> ^turn) --> (<s> ^operator <a> + ^operator <b> +)
    (<a> ^name low ^v 0.0) (<b> ^name high ^v 0.25)}
sp {r (state <s> ^impasse tie ^superstate <ss> ^item <o>) (<o> ^v <v>)
--> (<ss> ^operator <o> = (* 2 <v>))}
sp {act (state <s> ^operator.name ^out <out>) --> (<out> ^pass <p>)}"""

# Making its chunk takes all the memory that there is. Without one, it passes.
EXPLODES = """chunk always
sp {p (state <s> ^turn <t> -^done <t>) --> (<s> ^operator <o> +) (<o> ^name think)}
sp {r (state <s> ^superstate <ss>) (<ss> ^operator.name think ^turn <t>) --> (<ss> ^done <t>)}
sp {act (state <s> ^done <t> ^turn <t> ^out <out>) (<s> ^chunks 0) --> (<out> ^pass <p>)}
sp {hog (state <s> ^chunks > 0) --> (<s> ^n x)}
sp {grow (state <s> ^n <n>) --> (<s> ^n (concat <n> <n>))}
sp {count (state <s> ^done <t>) --> (<s> ^chunks (strlen (cmd print --chunks)))}"""

# It bids one more than it last did, in whichever game that was.
REMEMBERS = """smem --set learning on
smem --add {(<m> ^is memory)}
sp {ask (state <s> ^turn ^smem.command <c>) --> (<c> ^query.is memory)}
sp {bid (state <s> ^turn ^smem.result.retrieved.count <n> ^out <out>)
--> (<out> ^bid <b>) (<b> ^multiplier <n> ^face 6)}"""


@pytest.fixture
def opening(table):
    return table([[1, 2, 3], [3, 4, 5]]).view(0)


def test_a_computed_preference_becomes_a_rule_that_learning_can_tune(agent, opening):
    player = agent(COMPUTED)
    assert (player.act(opening), player.crash) == (Pass(), None)
    tuned = re.findall(r"= ([\d.]+)\)", player.command("print --full --rl"))
    assert sorted(map(float, tuned)) == [0, 0.5]


def test_chunking_saves_the_bundled_agent_decisions_and_play_tunes_the_chunks(start):
    training = train(start(), games=30, every=30, test_games=6, dice=2, seed=1)
    before, after = training.curve
    assert after.cycles < 0.7 * before.cycles
    learner = start(commands=["chunk only", "rl --set learning on"])
    play_game([learner, OddsAgent()], seed=1)
    updates = re.findall(r"^chunk\S+\s+([\d.]+)", learner.command("print --rl"), re.MULTILINE)
    assert any(map(float, updates))


def test_an_agent_whose_chunks_bring_the_kernel_down_plays_on_and_cannot_be_trained(
    agent, opening, caplog, monkeypatch
):
    monkeypatch.setenv("DICEWISE_MEMORY_LIMIT", "150")
    player = agent(EXPLODES)
    for seed in range(3):
        player.new_game(seed)
        assert player.act(opening) == Pass()
    assert sum("cannot learn: with chunking on" in line for line in caplog.messages) == 1
    with pytest.raises(DicewiseError, match="cannot be trained: in training game 1, Soar used"):
        train(agent(EXPLODES), games=2, test_games=1, dice=1, seed=1)


def test_training_that_forfeits_every_move_is_a_failure(kernel, cli, soar_file):
    result = cli("soar", "train", soar_file("chunk always"), "--games=2", "--test-games=1")
    assert (result.returncode, result.stdout) == (1, "")
    assert "forfeited every move" in result.stderr


def test_semantic_memory_goes_with_a_copy_and_a_saved_file(start, soar_file, opening, tmp_path):
    player = start(file := soar_file(REMEMBERS))
    player.command("smem --add {(@1 ^count 4)}")
    (saved := tmp_path / "learned.soar").write_text(player.learned_rules())
    twin = copy.deepcopy(player)
    with twin:
        assert twin.act(opening) == start(file, load=saved).act(opening) == Bid(4, 6)
    assert "format 2" in saved.read_text().splitlines()[0]


def test_episodes_go_with_a_copy(start):
    def episodes(agent):
        return int(re.search(r"Time: +(\d+)", agent.command("epmem --stats"))[1])

    player = start(commands="epmem --set learning on")
    play_game([player, OddsAgent()], dice=2, seed=1)
    with copy.deepcopy(player) as twin:
        assert episodes(twin) == episodes(player) > 3


def test_a_copied_environment_plays_as_the_original(kernel):
    gymnasium = pytest.importorskip("gymnasium")
    import dicewise.envs  # noqa: F401

    def play_on(env, info, moves):
        seen = []
        for _ in range(moves):
            observation, _, done, _, info = env.step(int(info["action_mask"].argmax()))
            seen.append(str(observation))
            if done:
                break
        return seen, info

    with gymnasium.make("dicewise/Michigan-v1", opponent="soar") as env:
        _, info = play_on(env, env.reset(seed=2)[1], 3)
        with copy.deepcopy(env) as twin:
            assert play_on(twin, info, 30)[0] == play_on(env, info, 30)[0]
