"""The solver's inner loops. docs/pig-solver.md explains the method and the error bound.

This is plain Python over any numbers. It runs as it stands on floats, decimals or fractions, and
`_compiled` hands the same functions to Numba. The tables are packed into few arrays because each
array that is passed around adds to Numba's time to compile.

All values are one player's chance of winning: call that player "me". At scores (i, j), let x be my
chance when I start a turn, and y my chance when the opponent does. With both players' choices
fixed, a turn either banks points, which leads to scores that are already solved, or is lost:

    x = mine.banked + mine.lost * y        y = theirs.banked + theirs.lost * x

Nothing is subtracted to solve these, so a tiny chance keeps its relative precision.

One of `rows` serves every turn that is played against one score. Row j is for my turns against the
opponent's j. Row goal + i is for the opponent's turns against my i, with my chances negated, so
that both players maximise.

A roll is worth its stake (the chance that it fails, times the value of failing) plus the value of
scoring. So whether one last roll beats holding depends on the turn's own score only by the stake.
"""

from typing import Any, NamedTuple

Number = Any  # A float, a Decimal or a Fraction.
Array = Any  # Nested lists, or a NumPy array.

# rows[row][FIELD][m], where m is the score plus the turn total:
AFTER = 0  # The value of holding.
ERROR = 1  # A bound on the relative error of that, and of every later one.
ROLL_ABOVE = 2  # With a higher stake than this, one last roll certainly beats holding.
HOLD_BELOW = 3  # With a lower stake than this, it certainly doesn't.
ALWAYS_BELOW = 4  # The least HOLD_BELOW from m upwards.
FIELDS = 5
# The last row is the space for sweeping one turn:
_BANKED, _KEPT, _LOST = 0, 1, 2
SWEPT = 3  # Its first number counts the turn totals that have been swept.

# cells[i][j] is the turn total to hold at, with these marks added:
TOO_CLOSE = 1 << 13
ROLLS_AGAIN = 1 << 14

_MOST_ATTEMPTS = 1000


class Game(NamedTuple):
    """The rules as numbers, and what the arithmetic gets wrong: nothing, with fractions."""

    goal: int
    points: Array
    chances: Array
    # Rolling from 0 until the turn total reaches k: [k][t] is the chance of ending on k + t, and
    # the last of [k] is the chance of failing first.
    landings: Array
    fails: Number  # The chance that a roll busts or wipes.
    wipe_share: Number  # The share of those that wipe.
    unit: Number  # The relative error of one operation.
    smallest: Number  # Anything less is stored as 0, since denormals are slow.
    floor: Number  # The absolute error of comparing two chances.
    upwards: bool  # Whether to add each rounding error's bound to the value.


class Turn(NamedTuple):
    """The best way to play one turn, if a bust is worth `assumed`, give or take `blur`."""

    banked: Number  # The value of each way of leaving these scores, times its chance.
    kept: Number  # The chance of leaving these scores.
    lost: Number  # 1 - kept, without the subtraction.
    cell: int
    assumed: Number
    blur: Number
    margin: Number  # The stake may move this much further before any choice is in doubt.
    inherited: Number  # The relative error of the values that the turn can reach.
    rounding: Number  # The relative error that the turn adds.


def solve_scores(
    game: Game, rows: Array, cells: Array, top: int, stop: int, symmetric: bool
) -> None:
    """Solve each pair of scores whose higher score runs from `top` down to just above `stop`."""
    for high in range(top, stop, -1):
        for low in range(high, -1, -1):
            i, j = low, high
            x = y = error = game.fails
            for side in range(1 if low == high else 2):
                # The leader's chances follow from the other's, unless 1 - P would lose precision.
                if side and symmetric and 2 * x <= 1 and 2 * y <= 1:
                    x, y, error = 1 - y, 1 - x, error + game.unit
                else:
                    x, y, error, mine, theirs = _solve_pair(game, rows, i, j)
                    # Of two views of one turn, that with the smaller chance is the finer.
                    if not side or 2 * x < 1:
                        cells[i][j] = mine
                    if (not side and i != j) or 2 * y < 1:
                        cells[j][i] = theirs
                _store(game, rows[j], i, y, error)
                _store(game, rows[game.goal + i], j, -x, error)
                i, j = j, i


def _solve_pair(game: Game, rows: Array, i: int, j: int) -> tuple[Number, Number, Number, int, int]:
    """My chances x and y at scores (i, j), a bound on their relative error, and both cells.

    This is Hoffman and Karp's strategy iteration, which cannot cycle: I improve my turn only once
    the opponent's is a best response to it.
    """
    goal, fails = game.goal, game.fails
    my_row, their_row, space = rows[j], rows[goal + i], rows[2 * goal]
    mine = _best_turn(game, my_row, space, i, _guess(rows, goal, j, i), 0 * fails)
    theirs = _best_turn(game, their_row, space, j, _guess(rows, goal, goal + i, j), 0 * fails)
    for _ in range(_MOST_ATTEMPTS):
        leaves = mine.kept + mine.lost * theirs.kept
        x = (mine.banked - mine.lost * theirs.banked) / leaves
        y = theirs.lost * x - theirs.banked
        rounding = mine.rounding + theirs.rounding
        # A choice that is in doubt may be wrong again on each return to these scores.
        added = 2 * rounding if mine.margin > 0 and theirs.margin > 0 else 2 * rounding / leaves
        error = max(mine.inherited, theirs.inherited) + added
        if _is_stale(theirs, fails, -x, error):
            theirs = _best_turn(
                game, their_row, space, j, -x, (error + rounding) * x + game.smallest
            )
        elif _is_stale(mine, fails, y, error):
            mine = _best_turn(game, my_row, space, i, y, (error + rounding) * y + game.smallest)
        else:
            if game.upwards:
                x, y, error = x + x * added, y + y * added, error + added
            return x, y, error, mine.cell, theirs.cell
    raise ArithmeticError("The best choices for a pair of scores did not settle.")


def _guess(rows: Array, goal: int, row: int, score: int) -> Number:
    """The value of a bust, carried on from its solved neighbours."""
    after = rows[row][AFTER]
    if row + 1 == goal or row + 1 == 2 * goal:
        return after[score + 1]
    beside = rows[row + 1][AFTER]
    return after[score + 1] + beside[score] - beside[score + 1]


def _is_stale(turn: Turn, fails: Number, busted: Number, error: Number) -> Any:
    """Whether the turn's choices might change, now that a bust is known to be worth `busted`."""
    drift = fails * (abs(busted - turn.assumed) + error * abs(busted) - turn.blur)
    return drift > 0 and drift >= turn.margin


def _best_turn(
    game: Game, row: Array, space: Array, score: int, busted: Number, blur: Number
) -> Turn:
    """Best play for one turn. Only the totals between certain rolls and certain holds are swept."""
    points, chances, fails = game.points, game.chances, game.fails
    after, roll_above, hold_below = row[AFTER], row[ROLL_ABOVE], row[HOLD_BELOW]
    errors, always_below = row[ERROR], row[ALWAYS_BELOW]
    banked, kept, lost = space[_BANKED], space[_KEPT], space[_LOST]

    # On a score of 0, a wipe is only a bust.
    wipe_share = game.wipe_share if score else 0 * fails
    failed = (1 - wipe_share) * busted + wipe_share * after[0]
    least, most = fails * (failed - blur), fails * (failed + blur)

    start, highest = score + 1, least - 1
    while start < game.goal and roll_above[start] < least:
        if roll_above[start] > highest:
            highest = roll_above[start]
        start += 1
    end = start
    while end < game.goal and always_below[end] <= most:
        end += 1
    margin = min(least - highest, always_below[end] - most)

    landing = game.landings[start - score]
    width = len(landing) - 1
    step = (len(points) + 2) * game.unit
    rounding = step * (2 * ((end - score) // points[0]) + 2) + width * game.unit
    for m in range(end, end + width):
        banked[m], kept[m], lost[m] = after[m], 1, 0
    space[SWEPT][0] += end - start + width
    hold = lowest_to_reach_a_roll = end
    marks = later_rolls = 0
    for m in range(end - 1, start - 1, -1):
        held = after[m]
        if m < lowest_to_reach_a_roll and hold_below[m] > most:
            margin = min(margin, hold_below[m] - most)
            hold, marks = m, later_rolls
            banked[m], kept[m], lost[m] = held, 1, 0
            continue
        worth = safe = 0 * fails
        risk = fails
        # The furthest total comes first, since the nearest was only just stored.
        for n in range(len(points) - 1, -1, -1):
            chance, ahead = chances[n], m + points[n]
            worth += chance * banked[ahead]
            safe += chance * kept[ahead]
            risk += chance * lost[ahead]
        rolled = worth + risk * failed
        gain = rolled - held
        doubt = (errors[m] + rounding) * (abs(rolled) + abs(held)) + blur + game.floor
        margin = min(margin, fails * (abs(gain) - doubt))
        if gain > doubt:
            later_rolls = ROLLS_AGAIN
        else:
            hold, marks = m, later_rolls + TOO_CLOSE * (gain > -doubt)
        if gain > -doubt:
            lowest_to_reach_a_roll = m - width
        # Rounding noise alone must not keep a player rolling.
        if gain > step * abs(held):
            banked[m], kept[m], lost[m] = worth, safe, risk
        else:
            banked[m], kept[m], lost[m] = held, 1, 0

    worth = safe = 0 * fails
    risk = landing[width]
    for n in range(width):
        chance, ahead = landing[n], start + n
        worth += chance * banked[ahead]
        safe += chance * kept[ahead]
        risk += chance * lost[ahead]
    wiped = risk * wipe_share
    worth, safe, risk = worth + wiped * after[0], safe + wiped, risk * (1 - wipe_share)
    return Turn(
        worth, safe, risk, hold - score + marks, busted, blur, margin, errors[hold], rounding
    )


def _store(game: Game, row: Array, m: int, value: Number, error: Number) -> None:
    points, chances = game.points, game.chances
    after, errors, always_below = row[AFTER], row[ERROR], row[ALWAYS_BELOW]
    scoring = 0 * game.fails
    after[m] = value = value if abs(value) >= game.smallest else scoring
    errors[m] = error = max(error, errors[m + 1])
    for n in range(len(points)):
        scoring += chances[n] * after[m + points[n]]
    doubt = (error + (len(points) + 4) * game.unit) * (abs(value) + abs(scoring)) + game.floor
    row[ROLL_ABOVE][m] = value - scoring + doubt
    row[HOLD_BELOW][m] = lowest = value - scoring - doubt
    always_below[m] = min(lowest, always_below[m + 1])
