from ._champion import Assessment as Assessment, ChampionAgent as ChampionAgent, Option as Option
from ._evaluation import Evaluation as Evaluation
from ._spec import ChampionSpec as ChampionSpec
from ._weights import Weights as Weights, load_weights as load_weights, network_size as network_size
