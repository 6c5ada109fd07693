from ._exploiter import Exploiter as Exploiter, Opponent as Opponent
from ._policy import TabularPolicy as TabularPolicy
from ._self_play import SelfPlay as SelfPlay
