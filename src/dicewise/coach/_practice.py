"""Fresh positions to practise on. Each is a turn of a round that agents have played."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, count, islice
from random import Random

from dicewise import games, pig
from dicewise._support.errors import InputError
from dicewise._support.files import StrPath
from dicewise._support.seeds import derive_seed, draw_seed
from dicewise.agents import ChampionAgent, ReaderAgent, start_game
from dicewise.coach._drills import Drill, drill_named
from dicewise.coach._position import Position, as_typed, read_position
from dicewise.michigan import FACES, USUAL_DICE, Forfeit, Game, Rules, SeededDice, State

_MOST_TURNS = 400
_PATIENCE = 80
"""After looking at so many turns, take one with either of the drill's answers."""

_GAME = ("game", "rules", "words")
_Turn = Position | pig.State


def practice(
    rules: StrPath | games.Rules | None = None,
    *,
    only: str = "any",
    players: int | None = None,
    dice: Sequence[int] | None = None,
    seed: int | None = None,
) -> Iterator[_Turn]:
    """An endless run of positions of one kind. `only` is a name from `DRILLS`.

    `dice` gives each player's, yours first. Without it, they are drawn afresh each time. By default
    the rules are the first that suit the drill, and the players as few as it takes.
    """
    drill, seed = drill_named(only), draw_seed() if seed is None else seed
    rules = drill.usual_game if rules is None else games.load_game(rules)
    if not drill.suits(rules):
        raise InputError(
            f"{rules.title} has no {drill.needs}. Try that drill in {drill.usual_game.name}."
        )
    draw: Callable[[Random], Sequence[_Turn]]
    if isinstance(rules, pig.Rules):
        if dice or players not in (None, 2):
            raise InputError(f"{rules.title} is for two players, who have no dice of their own.")
        draw = partial(_pig_turns, rules)
    else:
        draw = partial(_own_turns, rules, drill, _players(rules, drill, players, dice), dice)
    return (_found(drill, draw, Random(derive_seed(seed, "practice", n))) for n in count())


def _players(rules: Rules, drill: Drill, players: int | None, dice: Sequence[int] | None) -> int:
    """How many sit at the table. Raises `InputError` if the drill cannot be set there."""
    if dice and players not in (None, len(dice)):
        raise InputError(f"Give the dice of each of the {players} players, not of {len(dice)}.")
    is_calza = drill.needs == "exact calls" and rules.exact == "calza"
    fewest = 3 if is_calza or drill.name == "palifico" else 2
    players = len(dice) if dice else players or fewest
    State.new(players, dice=dice or USUAL_DICE, rules=rules)
    if players < fewest:
        raise InputError(f"{rules.title} has {drill.needs} only with three players or more.")
    if dice and drill.name == "palifico" and 1 not in dice:
        raise InputError("In a palifico round, one of the players has one die.")
    if dice and drill.name == "last-die" and dice[0] != 1 and not rules.lives:
        raise InputError(f"The dice start with your own: on your last die, 1 and not {dice[0]}.")
    return players


def _found(drill: Drill, draw: Callable[[Random], Sequence[_Turn]], rng: Random) -> _Turn:
    wanted, second_best = rng.random() < drill.share, None
    turns = chain.from_iterable(draw(rng) for _ in range(_MOST_TURNS))
    for number, turn in enumerate(islice(turns, _MOST_TURNS)):
        if (answer := drill.answer(turn)) == wanted:
            return turn
        if answer is not None:
            second_best = second_best or turn
        if second_best and number >= _PATIENCE:
            break
    if second_best is None:
        raise InputError(
            "No position of that kind turned up with a clear answer. Try other dice or rules."
        )
    return second_best


def _own_turns(
    rules: Rules, drill: Drill, players: int, dice: Sequence[int] | None, rng: Random
) -> list[Position]:
    """Seat 0's turns in one round between agents, in any order."""
    game = _new_round(rules, drill, players, dice, rng)
    agents = [rng.choice((ChampionAgent, ReaderAgent))() for _ in range(players)]
    start_game(agents, rng.getrandbits(32))
    views = []
    for turn in games.referee(game, agents):
        if turn.seat == 0 and turn.view.legal:
            views.append(turn.view)
        if turn.result or drill.name == "openings":
            break
    rng.shuffle(views)
    if drill.needs == "passes" and rng.random() < 0.5:  # A true pass is too seldom dealt.
        face = rng.choice(FACES)
        views = [replace(view, cup=(face,) * len(view.cup)) for view in views]
    # As if typed in, so that the analysis page gives the same figures.
    typed = ({k: v for k, v in as_typed(view).items() if k not in _GAME} for view in views)
    return [read_position(rules, **options) for options in typed]


def _new_round(
    rules: Rules, drill: Drill, players: int, dice: Sequence[int] | None, rng: Random
) -> Game:
    most = max(*dice, USUAL_DICE) if dice else USUAL_DICE
    top = rules.lives or most
    # Games spend more of their rounds near the start than near the end.
    left = rng.choices(range(1, top + 1), range(2, top + 2), k=players)
    first = 0 if drill.name == "openings" else rng.randrange(players)
    if drill.name == "last-die":
        left[0] = 1
    lives = left if rules.lives else None
    dice = list(dice or ([most] * players if lives else left))
    had_one_die = frozenset(range(players))
    if drill.name == "palifico":
        # The round before it is given up by a player with two dice, who then opens with one.
        first = dice.index(1) if 1 in dice else first
        dice[first], had_one_die = 2, had_one_die - {first}
    start = State.new(players, dice=dice, rules=rules, first=first, most=most, lives=lives)
    game = Game.from_state(replace(start, had_one_die=had_one_die), SeededDice(rng.getrandbits(32)))
    if drill.name == "palifico":
        game.play(Forfeit("to bring on the round"))
    return game


def _pig_turns(rules: pig.Rules, rng: Random) -> list[pig.State]:
    def some_points(below: int) -> int:
        """A total that rolls could have made."""
        total, limit = 0, rng.randrange(below)
        for _ in range(limit):
            if total + (points := rules.draw(rng).points) <= limit:
                total += points
        return total

    score, opponent = some_points(rules.goal), some_points(rules.goal)
    total = some_points(min(rules.goal - score, rules.goal // 2 + 1))
    return [pig.State(rules, (score, opponent), 0, total)]
