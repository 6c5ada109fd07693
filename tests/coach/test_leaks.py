"""The report of a player's leaks, on agents whose habits are planted."""

import io
import json
from dataclasses import replace

import pytest

from dicewise import coach, pig
from dicewise.agents import ReaderAgent, play_game
from dicewise.michigan import Bid, Challenge, Exact, Pass, write_records


class Trusting(coach.CoachAgent):
    def act(self, view):
        move = super().act(view)
        bids = view.legal.bids
        return (
            max(bids, key=lambda b: view.odds(b).true)
            if bids and isinstance(move, Challenge)
            else move
        )


class Wasteful(coach.CoachAgent):
    def act(self, view):
        return Exact() if view.legal.can_exact else super().act(view)


class Sceptic(coach.CoachAgent):
    def act(self, view):
        return Challenge(view.challengeable[0].seat) if view.history else super().act(view)


def games(agent, count, **table):
    return [
        replace(play_game([agent(), ReaderAgent()], seed=seed, **table), players=("Ann", "Bo"))
        for seed in range(count)
    ]


def report(records):
    return coach.leaks((n, coach.graded_moves(record, 0)) for n, record in enumerate(records))


@pytest.mark.parametrize(
    ("agent", "count", "habit", "played", "best"),
    [
        (Sceptic, 6, "challenging too soon", Challenge, Bid),
        (Trusting, 25, "challenging too late", Bid, Challenge),
        (Wasteful, 10, "wasting the exact", Exact, Bid | Challenge | Pass),
    ],
)
def test_a_planted_habit_is_named_first_with_examples_that_fit(agent, count, habit, played, best):
    found = report(games(agent, count, dice=3, rules="liars-dice"))
    first = found.leaks[0]
    assert (first.name, first.cost > 0, found.too_few) == (habit, True, False)
    for _, move in first.positions:
        assert move.judgement.played.is_marked_down
        assert isinstance(move.judgement.played.move, played)
        assert isinstance(move.judgement.best.move, best)


def test_the_coach_has_no_leak_and_one_game_tells_nothing():
    found = report(games(coach.CoachAgent, 8, dice=3, rules="liars-dice"))
    assert (found.leaks, found.too_few, found.accuracy) == ((), False, 1)
    few = report(games(Sceptic, 1, dice=3))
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
    own = games(Wasteful, 4, dice=2)
    other = replace(own[0], players=("Bo", "Cy"))
    write_records(path := tmp_path / "games.jsonl", [*own, other])
    assert cli("review", path, "--seat", "ann").stdout.startswith("Game 4,")
    found = json.loads(cli("review", path, "--seat", "Ann", "--all", "--json").stdout)
    assert [game["game"] for game in found["games"]] == list(range(1, 5))
    assert found["loss"] == report(own).loss
    assert "Choose Ann, Bo or Cy" in cli("review", path, "--seat", "Di", "--all").stderr

    monkeypatch.setattr("sys.stdin", io.StringIO("99 6\nhint\nexact\nquit\n"))
    told = cli("practice", path, "--seat", "Ann").stdout
    for words in "count runs from 1", "The best moves", "better:", "a good move in 0 of 1":
        assert words in told
