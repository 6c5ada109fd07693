from ._advice import (
    Advice as Advice,
    Draw as Draw,
    endgame_advice as endgame_advice,
    endgame_chance as endgame_chance,
    endgame_likelihood as endgame_likelihood,
    endgame_worth as endgame_worth,
    likelihood as likelihood,
    mix_after as mix_after,
    policy_at as policy_at,
    solved_game as solved_game,
)
from ._agent import EquilibriumAgent as EquilibriumAgent, EquilibriumSpec as EquilibriumSpec
from ._cheat_sheet import (
    CheatSheet as CheatSheet,
    Score as Score,
    cheat_sheet as cheat_sheet,
    cheat_sheets as cheat_sheets,
    write_cheat_sheets as write_cheat_sheets,
)
from ._cheat_sheet_agent import CheatSheetAgent as CheatSheetAgent
from ._cheat_sheet_fit import fit_cheat_sheet as fit_cheat_sheet
from ._exact import BestResponse as BestResponse, best_response as best_response
from ._file import Measured as Measured, write_rounds as write_rounds
from ._grid import RARE as RARE, Grid as Grid
from ._openspiel import (
    openspiel_exploitability as openspiel_exploitability,
    openspiel_game as openspiel_game,
    openspiel_policy as openspiel_policy,
)
from ._round import Effort as Effort
from ._run import Run as Run
from ._shipped import (
    RESTRICTED as RESTRICTED,
    SHIPPED as SHIPPED,
    shipped as shipped,
    shipped_dice as shipped_dice,
    shipped_files as shipped_files,
    shipped_rules as shipped_rules,
)
from ._solution import (
    Solution as Solution,
    load_solution as load_solution,
    read_moves as read_moves,
)
from ._solve import (
    shipped_solution as shipped_solution,
    solve as solve,
)
from ._start import (
    OPENSPIEL as OPENSPIEL,
    AnyGame as AnyGame,
    Endgame as Endgame,
    OpenSpielGame as OpenSpielGame,
)
