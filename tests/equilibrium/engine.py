"""A best response over whole games, with nothing but the readable engine's rules."""

from collections import Counter, defaultdict
from dataclasses import replace
from itertools import product

from dicewise.michigan import Bid, Challenge, Exact, Pass

FACES = range(1, 7)


def rolls(dice):
    counts = Counter(tuple(sorted(roll)) for roll in product(FACES, repeat=dice))
    return {cup: count / 6**dice for cup, count in counts.items()}


def best_response(table, me, policy, chance_after):
    """The most that seat `me` wins against `policy(view)`, from a table that is about to roll.

    `chance_after(state, me)` is its chance once the round is over.
    """
    you, settled = 1 - me, {}

    def holding(state, mine, yours):
        return replace(state, cups=(yours, mine) if me else (mine, yours))

    def after(state, move, reach):
        """For each of my cups, my winnings summed over yours."""
        cups = rolls(state.hidden(me))
        if isinstance(move, Challenge | Exact):
            key = move, state.turn, state.bid, state.history[-1].move == Pass(), state.pushed
            key += (state.wild,)
            if key not in settled:
                settled[key] = {
                    deal: chance_after(holding(state, *deal).play(move), me)
                    for deal in product(cups, rolls(state.hidden(you)))
                }
            return {c: sum(p * settled[key][c, d] for d, p in reach.items()) for c in cups}
        if not (isinstance(move, Bid) and move.push):
            return values(state.play(move), reach)
        cups_now = list(state.cups)
        cups_now[state.turn] = move.push * 2
        pushed = replace(state, cups=tuple(cups_now)).play(move, [1])
        if state.turn == you:
            return values(pushed, dict.fromkeys(rolls(1), sum(reach.values()) / 6))
        return dict.fromkeys(cups, sum(values(pushed, reach).values()) / 6)

    def values(state, reach):
        cups, some = rolls(state.hidden(me)), next(iter(reach))
        if state.turn == me:
            moves = {cup: holding(state, cup, some).view(me).legal_moves() for cup in cups}
            found = {move: after(state, move, reach) for move in set().union(*moves.values())}
            return {cup: max(found[move][cup] for move in moves[cup]) for cup in cups}
        reaches = defaultdict(dict)
        for yours, chance in reach.items():
            for move, share in policy(holding(state, state.cups[me], yours).view(you)).items():
                if share:
                    reaches[move][yours] = chance * share
        found = [after(state, move, onward) for move, onward in reaches.items()]
        return {cup: sum(part[cup] for part in found) for cup in cups}

    found = values(table.deal([(1,) * dice for dice in table.dice]), rolls(table.dice[you]))
    return sum(chance * found[cup] for cup, chance in rolls(table.dice[me]).items())


def whole_game(policy):
    """`chance_after` for a best response that goes on to the end of the game."""
    known = {}

    def chance(state, me):
        if state.winner is not None:
            return float(state.winner == me)
        key = state.remaining, state.opener, state.exact_used, me
        if key not in known:
            known[key] = best_response(replace(state, showdowns=()), me, policy, chance)
        return known[key]

    return chance
