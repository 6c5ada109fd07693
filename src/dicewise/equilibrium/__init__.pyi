from ._file import (
    MOST_DICE as MOST_DICE,
    Contents as Contents,
    Measured as Measured,
    Summary as Summary,
    write_rounds as write_rounds,
)
from ._grid import Grid as Grid
from ._public_graph import Strategy as Strategy
from ._shipped import (
    Advice as Advice,
    endgame_advice as endgame_advice,
    endgame_chance as endgame_chance,
)
from ._solution import (
    OPENSPIEL as OPENSPIEL,
    Solution as Solution,
    load_solution as load_solution,
    read_moves as read_moves,
)
from ._solve import (
    ITERATIONS as ITERATIONS,
    shipped_solution as shipped_solution,
    solve as solve,
    solve_round as solve_round,
)
from ._start import Endgame as Endgame
