"""The environments' names. A change to observations, actions or rewards takes a new version."""

import gymnasium
import pettingzoo
import pyspiel

from dicewise.envs._openspiel import GAME_TYPE, MichiganGame


def register() -> None:
    gymnasium.register("dicewise/Michigan-v0", "dicewise.envs:MichiganEnv")
    gymnasium.register("dicewise/Pig-v0", "dicewise.envs:PigEnv")
    gymnasium.register(
        "dicewise/MichiganBatch-v0", vector_entry_point="dicewise.envs:MichiganVectorEnv"
    )
    pettingzoo.register("aec", "dicewise/Michigan-v0", "dicewise.envs:MichiganAEC")
    pettingzoo.register("aec", "dicewise/Pig-v0", "dicewise.envs:PigAEC")
    pyspiel.register_game(GAME_TYPE, MichiganGame)
