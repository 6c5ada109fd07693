from ._champion import Assessment as Assessment, ChampionAgent as ChampionAgent, Option as Option
from ._evaluation import Evaluation as Evaluation
from ._kinds import OPPONENTS as OPPONENTS, Opponents as Opponents, kinds_by_seat as kinds_by_seat
from ._spec import ChampionSpec as ChampionSpec
from ._weights import Weights as Weights, load_weights as load_weights, network_size as network_size
