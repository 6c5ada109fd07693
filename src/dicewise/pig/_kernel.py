"""The solver's inner loops. docs/pig-solver.md explains the method and the error bound.

This is plain Python over any numbers. It runs as it stands on lists of floats or fractions, and
`_compiled` hands the same functions to Numba.

All values are one player's chance of winning: call that player "me". At scores (i, j), let x be my
chance when I start a turn, and y my chance when the opponent does. With both players' choices
fixed, a turn either banks points, which leads to scores that are already solved, or is lost:

    x = mine.banked + mine.lost * y        y = theirs.banked + theirs.lost * x

Nothing is subtracted to solve these, so a tiny chance keeps its relative precision.

A row of the tables serves every turn that is played against one score. `after[row][m]` is what it
is worth to end such a turn on a score of m. Row j holds my chances against the opponent's j. Row
goal + i holds my chances on a score of i, negated, so that the opponent maximises too.
"""

from typing import Any, NamedTuple

Number = Any  # A float or a Fraction.
Array = Any  # A list or a NumPy array.

_MOST_ATTEMPTS = 1000


class Game(NamedTuple):
    """The rules, as numbers."""

    goal: int
    points: Array
    chances: Array
    fails: Number  # The chance that a roll busts or wipes.
    wipe_share: Number  # The share of those that wipe.
    # Rolling from 0 until the turn total reaches k: [k][t] is the chance of ending on k + t.
    landings: Array
    lost_before: Array  # [k] is the chance of never getting there.


class Precision(NamedTuple):
    """What the arithmetic gets wrong. With fractions, everything here is 0."""

    unit: Number  # The relative error of one operation.
    smallest: Number  # Anything less is stored as 0, since denormals are slow.
    floor: Number  # The absolute error of comparing two chances.
    upwards: bool  # Whether to add each rounding error's bound to the value.


class Tables(NamedTuple):
    """The results, and the space to work in."""

    after: Array
    error: Array  # [row][m] bounds the relative error of after[row][m:].
    # A roll at m is worth its `stake`, the chance of failing times the value of failing, plus the
    # value of scoring. So whether one more roll beats holding depends on the stake alone.
    roll_above: Array  # [row][m]: with a higher stake, rolling at m is certainly best.
    hold_below: Array  # [row][m]: with a lower stake, holding is certainly best from m upwards.
    hold: Array
    too_close: Array
    rolls_again: Array
    banked: Array
    kept: Array
    lost: Array


class Turn(NamedTuple):
    """The best way to play one turn, if a bust is worth `assumed`, give or take `blur`."""

    banked: Number  # The value of every way of leaving these scores, times its chance.
    kept: Number  # The chance of leaving these scores.
    lost: Number  # 1 - kept, without the subtraction.
    hold: int
    too_close: bool
    rolls_again: bool
    assumed: Number
    blur: Number
    margin: Number  # The stake may move this much further before any choice is in doubt.
    inherited: Number  # The relative error of the values that the turn can reach.
    rounding: Number  # The relative error that the turn adds.


def solve_leads(
    game: Game, precision: Precision, tables: Tables, top: int, stop: int, symmetric: bool
) -> None:
    """Solve each pair of scores whose higher score runs from `top` down to just above `stop`."""
    goal = game.goal
    for high in range(top, stop, -1):
        for low in range(high, -1, -1):
            i, j = low, high
            x = y = error = game.fails
            for side in range(1 if low == high else 2):
                # The leader's chances follow from the other's, unless 1 - P would lose precision.
                if side and symmetric and 2 * max(x, y) <= 1:
                    x, y, error = 1 - y, 1 - x, error + precision.unit
                else:
                    x, y, error = _solve_pair(game, precision, tables, i, j)
                _store(game, precision, tables, j, i, y, error)
                _store(game, precision, tables, goal + i, j, -x, error)
                i, j = j, i


def _solve_pair(
    game: Game, precision: Precision, tables: Tables, i: int, j: int
) -> tuple[Number, Number, Number]:
    """My chances x and y at scores (i, j), and a bound on their relative error.

    This is Hoffman and Karp's strategy iteration, which cannot cycle: I improve my turn only once
    the opponent's is a best response to it.
    """
    my_row, their_row = j, game.goal + i
    zero = 0 * precision.unit
    mine = _best_turn(game, precision, tables, my_row, i, _guess(game, tables, my_row, i), zero)
    guess = _guess(game, tables, their_row, j)
    theirs = _best_turn(game, precision, tables, their_row, j, guess, zero)
    for _ in range(_MOST_ATTEMPTS):
        leaves = mine.kept + mine.lost * theirs.kept
        x = (mine.banked - mine.lost * theirs.banked) / leaves
        y = theirs.lost * x - theirs.banked
        rounding = mine.rounding + theirs.rounding
        # A choice that is in doubt may be wrong again on each return to these scores.
        added = 2 * rounding if min(mine.margin, theirs.margin) > 0 else 2 * rounding / leaves
        error = max(mine.inherited, theirs.inherited) + added
        if _is_stale(game, theirs, -x, error):
            blur = (error + rounding) * x + precision.smallest
            theirs = _best_turn(game, precision, tables, their_row, j, -x, blur)
        elif _is_stale(game, mine, y, error):
            blur = (error + rounding) * y + precision.smallest
            mine = _best_turn(game, precision, tables, my_row, i, y, blur)
        else:
            _note_choice(tables, i, j, mine, x)
            _note_choice(tables, j, i, theirs, y)
            if precision.upwards:
                return x + x * added, y + y * added, error + added
            return x, y, error
    raise ArithmeticError("The best choices for a pair of scores did not settle.")


def _guess(game: Game, tables: Tables, row: int, score: int) -> Number:
    """The value of a bust, carried on from its three solved neighbours."""
    after = tables.after[row]
    if (row + 1) % game.goal == 0:
        return after[score + 1]
    beside = tables.after[row + 1]
    return after[score + 1] + beside[score] - beside[score + 1]


def _is_stale(game: Game, turn: Turn, busted: Number, error: Number) -> bool:
    """Whether the turn's choices might change, now that a bust is known to be worth `busted`."""
    drift = game.fails * (abs(busted - turn.assumed) + error * abs(busted) - turn.blur)
    return bool(drift > 0 and drift >= turn.margin)


def _best_turn(
    game: Game,
    precision: Precision,
    tables: Tables,
    row: int,
    score: int,
    busted: Number,
    blur: Number,
) -> Turn:
    """Best play for one turn. Only the totals between certain rolls and certain holds are swept."""
    points, chances, fails = game.points, game.chances, game.fails
    after, errors = tables.after[row], tables.error[row]
    roll_above, hold_below = tables.roll_above[row], tables.hold_below[row]
    banked, kept, lost = tables.banked, tables.kept, tables.lost

    # On a score of 0, a wipe is only a bust.
    wipe_share = game.wipe_share if score else 0 * fails
    failed = (1 - wipe_share) * busted + wipe_share * after[0]
    least, most = fails * (failed - blur), fails * (failed + blur)

    start, highest = score + 1, least - 1
    while roll_above[start] < least:
        if roll_above[start] > highest:
            highest = roll_above[start]
        start += 1
    end = start
    while hold_below[end] <= most:
        end += 1
    margin = min(least - highest, hold_below[end] - most)

    landing = game.landings[start - score]
    step = (len(points) + 2) * precision.unit
    rounding = step * (2 * ((end - score) // points[0]) + 2) + len(landing) * precision.unit
    for m in range(end, end + len(landing)):
        banked[m], kept[m], lost[m] = after[m], 1, 0
    hold = end
    too_close = rolls_again = rolls_somewhere = False
    for m in range(end - 1, start - 1, -1):
        worth = safe = 0 * fails
        risk = fails
        for n in range(len(points)):
            chance, ahead = chances[n], m + points[n]
            worth += chance * banked[ahead]
            safe += chance * kept[ahead]
            risk += chance * lost[ahead]
        held, rolled = after[m], worth + risk * failed
        gain = rolled - held
        doubt = (errors[m] + rounding) * (abs(rolled) + abs(held)) + blur + precision.floor
        margin = min(margin, fails * (abs(gain) - doubt))
        if gain <= doubt:
            hold, too_close, rolls_again = m, gain > -doubt, rolls_somewhere
        else:
            rolls_somewhere = True
        # Rounding noise alone must not keep a player rolling.
        if gain > step * abs(held):
            banked[m], kept[m], lost[m] = worth, safe, risk
        else:
            banked[m], kept[m], lost[m] = held, 1, 0

    worth = safe = 0 * fails
    risk = game.lost_before[start - score]
    for n in range(len(landing)):
        chance, ahead = landing[n], start + n
        worth += chance * banked[ahead]
        safe += chance * kept[ahead]
        risk += chance * lost[ahead]
    wiped = risk * wipe_share
    return Turn(
        worth + wiped * after[0],
        safe + wiped,
        risk * (1 - wipe_share),
        hold - score,
        too_close,
        rolls_again,
        busted,
        blur,
        margin,
        errors[hold],
        rounding,
    )


def _note_choice(tables: Tables, i: int, j: int, turn: Turn, chance: Number) -> None:
    """Fill a cell of the hold table. Of two views of one turn, the smaller chance is the finer."""
    if tables.hold[i][j] == 0 or 2 * chance < 1:
        tables.hold[i][j] = turn.hold
        tables.too_close[i][j] = turn.too_close
        tables.rolls_again[i][j] = turn.rolls_again


def _store(
    game: Game, precision: Precision, tables: Tables, row: int, m: int, value: Number, error: Number
) -> None:
    after, errors, hold_below = tables.after[row], tables.error[row], tables.hold_below[row]
    if abs(value) < precision.smallest:
        value = 0 * value
    after[m] = value
    errors[m] = error = max(error, errors[m + 1])
    points, chances = game.points, game.chances
    scoring = 0 * value
    for n in range(len(points)):
        scoring += chances[n] * after[m + points[n]]
    error += (len(points) + 4) * precision.unit
    doubt = error * (abs(value) + abs(scoring)) + precision.floor
    tables.roll_above[row][m] = value - scoring + doubt
    hold_below[m] = min(value - scoring - doubt, hold_below[m + 1])
