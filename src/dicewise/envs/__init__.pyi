from ._actions import PolicyAgent as PolicyAgent
from ._gymnasium import MichiganEnv as MichiganEnv, PigEnv as PigEnv
from ._pettingzoo import MichiganAEC as MichiganAEC, PigAEC as PigAEC
from ._vector import MichiganVectorEnv as MichiganVectorEnv
