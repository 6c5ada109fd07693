from ._batch import batch_moves as batch_moves
from ._champion import Assessment as Assessment, ChampionAgent as ChampionAgent, Option as Option
from ._equity import MatchEquity as MatchEquity, match_equity as match_equity, start_of as start_of
from ._evaluation import Evaluation as Evaluation
from ._kinds import OPPONENTS as OPPONENTS, Opponents as Opponents, kinds_by_seat as kinds_by_seat
from ._policy import exploiters_start as exploiters_start, menu_chances as menu_chances
from ._seats import ChampionSeats as ChampionSeats
from ._solved import solved_likelihood as solved_likelihood
from ._spec import ChampionSpec as ChampionSpec
from ._weights import Weights as Weights, load_weights as load_weights
