"""Fresh positions to practise on, in which one move is clearly best."""

from collections.abc import Iterator
from itertools import count
from random import Random

from dicewise._support.errors import InputError
from dicewise._support.seeds import derive_seed, draw_seed
from dicewise.agents import ChampionAgent, ReaderAgent, play_game
from dicewise.coach._michigan import analysis_of
from dicewise.coach._position import Position, as_typed, read_position
from dicewise.michigan import AnyRules, Bid, Challenge, View, load_rules

_MOST_GAMES = 30


def practice(
    rules: AnyRules = "michigan", *, players: int = 2, seed: int | None = None
) -> Iterator[Position]:
    """Turns from games between agents, one a game, where every rival to the best is marked down."""
    rules, seed, fruitless = load_rules(rules), draw_seed() if seed is None else seed, 0
    for number in count():
        rng = Random(own := derive_seed(seed, "practice", number))
        agents = [ReaderAgent() if seat % 2 else ChampionAgent() for seat in range(players)]
        states = play_game(agents, rules=rules, seed=own).states()
        views = [state.view(state.turn) for state in states if state.turn is not None]
        rng.shuffle(views)
        # A challenge is the clear move more often than any other, so half the games offer none.
        may_challenge = rng.random() < 0.5
        for view in views[:20]:
            typed = {k: v for k, v in as_typed(view).items() if k not in ("game", "rules", "words")}
            position = read_position(rules, **typed)
            if _is_clear(position.view, position.names, may_challenge):
                fruitless = 0
                yield position
                break
        else:
            if (fruitless := fruitless + 1) == _MOST_GAMES:
                raise InputError("No position with one clear move turned up under these rules.")


def _is_clear(view: View, names: tuple[str, ...], may_challenge: bool) -> bool:
    legal = view.legal
    if not (legal and legal.bids and view.bid and view.odds(view.bid).true > 0.05):
        return False
    analysis = analysis_of(view, names)
    best, *rivals = analysis.evaluation.ranked
    rivals += [bid for bid in _lowest_bids(view) if bid != best]
    is_wanted = may_challenge or not isinstance(best, Challenge)
    return is_wanted and all(analysis.choice(move).is_slip for move in rivals)


def _lowest_bids(view: View) -> list[Bid]:
    """On each face that is open."""
    return [*{bid.face: bid for bid in reversed(view.legal.bids if view.legal else ())}.values()]
