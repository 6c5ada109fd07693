"""Sets of states as solids, over the two scores and the turn total."""

import math
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.figure import Figure
from mpl_toolkits.mplot3d.art3d import Poly3DCollection

from dicewise._support.figures import COLOUR_MAP, drawing
from dicewise.pig._dice import dice_of
from dicewise.pig.grading._measures import duel
from dicewise.pig.grading._turn import Bools, reach_in_turn
from dicewise.pig.plots._parts import (
    Game,
    heading,
    log_map,
    name_of,
    policy_for,
    title_of,
    whole_ticks,
)
from dicewise.pig.policies._load import PolicySpec

# A larger game is drawn from every second or third state.
_MOST_CUBES_A_SIDE = 125
# How brightly the faces across each axis are lit.
_LIGHT = (0.8, 0.62, 1.0)


def boundary(
    game: Game,
    goal: int | None = None,
    *,
    policy: PolicySpec | None = None,
    title: str | None = None,
) -> Figure:
    """The states in which it rolls. Their surface is the boundary with holding."""
    drawn = policy_for(game, goal, policy)
    verb = drawn.rules.verb
    with drawing(7, 6) as figure:
        axes = figure.add_subplot(projection="3d")
        _solid(axes, drawn.decisions)
        usual = f"Inside the solid, {name_of(drawn)} {verb}s: {title_of(drawn.rules)}"
        axes.set_title(heading(title, usual))
    return figure


def reach(
    game: Game,
    goal: int | None = None,
    *,
    policy: PolicySpec | None = None,
    title: str | None = None,
) -> Figure:
    """The states that come up when it plays itself, and how often turns start where."""
    drawn = policy_for(game, goal, policy)
    rules, dice = drawn.rules, dice_of(drawn.rules)
    turns = duel(drawn, drawn).visits.sum(axis=0)
    reached = np.zeros_like(drawn.decisions)
    for score, rolls in enumerate(drawn.decisions):
        room = rules.goal - score
        reached[score, :, :room] = reach_in_turn(rolls, room, dice)[:, :room] > 0
    reached[turns == 0] = False
    with drawing(11.5, 5.2) as figure:
        solid = figure.add_subplot(1, 2, 1, projection="3d")
        _solid(solid, reached)
        states = rules.goal**2 * (rules.goal + 1) // 2
        solid.set_title(f"{reached.sum():,} of {states:,} states")
        flat = figure.add_subplot(1, 2, 2)
        log_map(flat, turns, "turns a game (white: never)")
        flat.set_title("Where turns start")
        usual = f"What {name_of(drawn)} reaches against itself, {title_of(rules)}"
        figure.suptitle(heading(title, usual))
    return figure


def _solid(axes: Any, states: Bools) -> None:
    """A cube for each state, coloured by its turn total. Only the outside faces are drawn."""
    goal = len(states)
    stride = math.ceil(goal / _MOST_CUBES_A_SIDE)
    cubes = states[::stride, ::stride, ::stride]
    top = max(1, int(np.nonzero(states.any(axis=(0, 1)))[0].max()))
    corners, colours = [], []
    for axis, light in enumerate(_LIGHT):
        places = np.argwhere(np.diff(cubes, axis=axis, prepend=False, append=False))
        along, across = np.delete(np.eye(3), axis, axis=0)
        square = np.array([0 * along, along, along + across, across])
        corners.append((places[:, np.newaxis] + square) * stride - 0.5)
        heights = (places[:, 2] - (axis == 2)) * stride / top
        colours.append(colormaps[COLOUR_MAP](0.1 + 0.9 * heights)[:, :3] * light)
    faces = Poly3DCollection(
        np.concatenate(corners), facecolors=np.concatenate(colours), antialiased=False, lw=0
    )
    faces.set_rasterized(True)  # As shapes, Pig's faces make an SVG file of many megabytes.
    axes.add_collection3d(faces)
    axes.set(xlabel="player's score", ylabel="opponent's score", zlabel="turn total")
    axes.set(xlim=(-0.5, goal - 0.5), ylim=(-0.5, goal - 0.5), zlim=(-0.5, top + 0.5))
    for ruler in axes.xaxis, axes.yaxis, axes.zaxis:
        ruler.set_major_locator(whole_ticks(5))
    axes.view_init(elev=24, azim=-58)
    axes.set_box_aspect((1, 1, 0.8), zoom=0.92)
