"""Small games of liar's dice, solved to equilibrium by counterfactual regret minimisation."""

from dicewise.agents._endgame_start import Endgame
from dicewise.training.equilibrium._grid import Grid
from dicewise.training.equilibrium._solution import Solution, load_solution
from dicewise.training.equilibrium._solve import shipped_solution, solve

__all__ = ["Endgame", "Grid", "Solution", "load_solution", "shipped_solution", "solve"]
