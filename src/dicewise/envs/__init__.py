"""The games as PettingZoo, Gymnasium and OpenSpiel environments. Importing this registers them."""

from dicewise._errors import require_extra

require_extra("rl", "gymnasium", "pettingzoo", "pyspiel")

from dicewise.envs._actions import PolicyAgent  # noqa: E402
from dicewise.envs._gymnasium import MichiganEnv, PigEnv  # noqa: E402
from dicewise.envs._pettingzoo import MichiganAEC, PigAEC  # noqa: E402
from dicewise.envs._registry import register  # noqa: E402
from dicewise.envs._vector import MichiganVectorEnv  # noqa: E402

__all__ = ["MichiganAEC", "MichiganEnv", "MichiganVectorEnv", "PigAEC", "PigEnv", "PolicyAgent"]

register()
del register
