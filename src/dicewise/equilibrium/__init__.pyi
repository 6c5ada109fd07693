from ._file import (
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
    endgame_likelihood as endgame_likelihood,
    endgame_worth as endgame_worth,
    shipped_contents as shipped_contents,
    shipped_decision as shipped_decision,
    shipped_round as shipped_round,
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
from ._start import MOST_DICE as MOST_DICE, Endgame as Endgame
