"""The environments' names. A change to observations, actions or rewards takes a new version."""

from importlib.util import find_spec

from dicewise._support.extras import require_extra
from dicewise.envs._versions import VERSIONS


def register() -> None:
    require_extra("rl", "gymnasium")
    import gymnasium

    gymnasium.register("dicewise/Pig-v0", "dicewise.envs:PigEnv")
    for n in VERSIONS:
        own = {"version": n}
        gymnasium.register(f"dicewise/Michigan-v{n}", "dicewise.envs:MichiganEnv", kwargs=own)
        batch = "dicewise.envs:MichiganVectorEnv"
        gymnasium.register(f"dicewise/MichiganBatch-v{n}", vector_entry_point=batch, kwargs=own)
    if find_spec("pettingzoo"):
        import pettingzoo

        pettingzoo.register("aec", "dicewise/Pig-v0", "dicewise.envs:PigAEC")
        for n in VERSIONS:
            name = f"dicewise/Michigan-v{n}"
            pettingzoo.register("aec", name, "dicewise.envs:MichiganAEC", kwargs={"version": n})
    if find_spec("pyspiel"):
        import pyspiel

        from dicewise.envs._openspiel import MichiganGame, MichiganGameV1, game_type

        for game in MichiganGame, MichiganGameV1:
            pyspiel.register_game(game_type(game.version), game)
