"""The environments' names. A change to observations, actions or rewards takes a new version."""

from importlib.util import find_spec

from dicewise._support.extras import require_extra


def register() -> None:
    require_extra("rl", "gymnasium")
    import gymnasium

    gymnasium.register("dicewise/Michigan-v0", "dicewise.envs:MichiganEnv")
    gymnasium.register("dicewise/Pig-v0", "dicewise.envs:PigEnv")
    gymnasium.register(
        "dicewise/MichiganBatch-v0", vector_entry_point="dicewise.envs:MichiganVectorEnv"
    )
    if find_spec("pettingzoo"):
        import pettingzoo

        pettingzoo.register("aec", "dicewise/Michigan-v0", "dicewise.envs:MichiganAEC")
        pettingzoo.register("aec", "dicewise/Pig-v0", "dicewise.envs:PigAEC")
    if find_spec("pyspiel"):
        import pyspiel

        from dicewise.envs._openspiel import GAME_TYPE, MichiganGame

        pyspiel.register_game(GAME_TYPE, MichiganGame)
