"""The report of a player's leaks, on agents whose habits are planted."""

import io
import json
from dataclasses import replace

import pytest

from dicewise import coach, pig
from dicewise.agents import ChampionAgent, ReaderAgent, play_game
from dicewise.michigan import Bid, Challenge, Exact, write_records


class Suspicious(ChampionAgent):
    def act(self, view):
        if view.bid and view.odds(view.bid).true < 0.9 and self.rng.random() < 0.6:
            return Challenge(view.challengeable[0].seat)
        return super().act(view)


class Trusting(ChampionAgent):
    def act(self, view):
        move = super().act(view)
        bids = view.legal.bids
        return (
            max(bids, key=lambda b: view.odds(b).true)
            if bids and isinstance(move, Challenge)
            else move
        )


class Wasteful(ChampionAgent):
    def act(self, view):
        return Exact() if view.legal.can_exact else super().act(view)


class Honest(ChampionAgent):
    def act(self, view):
        move = super().act(view)
        if not view.is_bluff(move):
            return move
        safe = [bid for bid in view.legal.bids if not view.is_bluff(bid)]
        if safe or not view.history:
            return max(safe or view.legal.bids, key=lambda bid: view.odds(bid).true)
        return Challenge(view.challengeable[0].seat)


def games(agent, count, **table):
    return [
        replace(play_game([agent(), ReaderAgent()], seed=seed, **table), players=("Ann", "Bo"))
        for seed in range(count)
    ]


def report(records):
    return coach.leaks((n, coach.graded_moves(record, 0)) for n, record in enumerate(records))


@pytest.mark.parametrize(
    ("agent", "count", "habit"),
    [
        (Suspicious, 15, "challenging too soon"),
        (Trusting, 15, "challenging too late"),
        (Wasteful, 15, "wasting the exact"),
        (Honest, 30, "bluffing too seldom"),
    ],
)
def test_a_planted_habit_is_named_first(agent, count, habit):
    first = report(games(agent, count, dice=3)).leaks[0]
    assert (first.name, first.cost > 0) == (habit, True)
    for _, move in first.positions:
        assert coach.judge(move.position, move.judgement.played.move).played.is_slip


def test_the_champion_has_no_leak_and_a_few_games_tell_nothing():
    played = games(ChampionAgent, 20, dice=3)
    found = report(played)
    assert (found.leaks, found.too_few, found.accuracy > 0.75) == ((), False, True)
    few = report(games(Wasteful, 4, dice=3))
    assert (few.leaks, few.summary.startswith("Too few games to tell")) == ((), True)


def test_holding_too_soon_is_found_in_pig():
    rules = pig.load_rules("pig", 30)
    three, records = next(o for o in rules.outcomes if o.points == 3), []
    for _ in range(5):
        record = pig.Record(rules, ("Ann", "Bo"))
        while record.replay().winner is None:
            record = record.then(three).then(None)
        records.append(record)
    assert [leak.name for leak in report(records).leaks] == ["holding too soon"]


def test_the_commands_follow_one_player_through_a_file(cli, tmp_path, monkeypatch):
    own = games(Wasteful, 14, dice=2)
    other = replace(own[0], players=("Bo", "Cy"))
    write_records(path := tmp_path / "games.jsonl", [*own, other])
    assert cli("review", path, "--seat", "ann").stdout.startswith("Game 14,")
    found = json.loads(cli("review", path, "--seat", "Ann", "--all", "--json").stdout)
    assert [game["game"] for game in found["games"]] == list(range(1, 15))
    assert found["loss"] == report(own).loss
    assert "Choose Ann, Bo or Cy" in cli("review", path, "--seat", "Di", "--all").stderr

    monkeypatch.setattr("sys.stdin", io.StringIO("99 6\nhint\nexact\nquit\n"))
    told = cli("practice", path, "--seat", "Ann").stdout
    for words in "count runs from 1", "The best moves", "better:", "a good move in 0 of 1":
        assert words in told


@pytest.mark.parametrize(("rules", "players"), [("michigan", 2), ("perudo", 3)])
def test_in_a_fresh_position_one_move_is_clearly_best(rules, players):
    position = next(coach.practice(rules, players=players, seed=1))
    hint, legal = coach.hint(position), position.view.legal
    lowest = [
        min((b for b in legal.bids if b.face == face), key=Bid.rank)
        for face in {b.face for b in legal.bids}
    ]
    fine = [m for m in [*legal.calls, *lowest] if not coach.judge(position, m).played.is_slip]
    assert (len(hint.options), set(fine) <= {hint.options[0].move}) == (1, True)
    assert position == next(coach.practice(rules, players=players, seed=1))
