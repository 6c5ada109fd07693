"""What a match or a tournament found."""

import csv
import io
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from dicewise._support.text import listing, plural, spreadsheet_text
from dicewise.arena._adapter import GameAdapter
from dicewise.arena._findings import Findings, Standing
from dicewise.arena._intervals import Sample, Share, share
from dicewise.arena._runner import Runner
from dicewise.arena._schedule import Schedule
from dicewise.arena._tally import Wins

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True, slots=True, kw_only=True, repr=False)
class Result(Findings):
    """Print it, or read `agents`, which is in the order given. Equality ignores the timings."""

    _adapter: GameAdapter

    def __repr__(self) -> str:
        return self.to_text()

    def to_text(self, *, style: bool | None = None) -> str:
        """Tables to read. Unless `style` says otherwise, only a tournament shows styles."""
        from dicewise.arena._report import report

        return report(self, self._adapter, self._shows(style))

    def to_json(self, *, timing: bool | None = None) -> dict[str, Any]:
        """JSON data. No seed repeats `timing`, so unless asked only a tournament has it."""
        document = {
            "games": self.games,
            "seed": self.seed,
            **self._adapter.settings(),
            "seats": self.seats,
            "tables": self.tables,
            "agents": [_standing_to_json(agent) for agent in self.agents],
            "cross_table": [[_share_to_json(s) for s in agent.against] for agent in self.agents],
            "sprt": self.sprt and self.sprt.to_json(),
            "notes": list(self.notes),
            "set_aside": [{"name": name, "error": error} for name, error in self.set_aside],
        }
        if self._shows(timing):
            document["timing"] = {"seconds_a_move": [a.seconds_a_move for a in self.agents]}
        return document

    def to_csv(self) -> str:
        """One row for each agent: its standing, its style, and its row of the cross-table."""
        rows = [self._row(agent) for agent in self.agents]
        text = io.StringIO()
        writer = csv.DictWriter(text, rows[0], lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)
        return text.getvalue()

    def chart(self) -> "Figure":
        """Ratings, the cross-table and styles, as a Matplotlib figure."""
        from dicewise.arena._chart import chart

        return chart(self, self._adapter)

    def _shows(self, asked: bool | None) -> bool:
        return self.kind == "tournament" if asked is None else asked

    def _row(self, agent: Standing) -> dict[str, object]:
        rivals = zip(self.agents, agent.against, strict=True)
        return {
            "agent": spreadsheet_text(agent.label),
            "games": agent.games,
            "wins": agent.wins,
            "win_rate": agent.win_rate,
            "win_rate_low": agent.interval[0],
            "win_rate_high": agent.interval[1],
            "rating": agent.rating,
            "rating_low": agent.rating_interval[0],
            "rating_high": agent.rating_interval[1],
            "forfeits": agent.forfeits,
            "learns": agent.learns,
            **agent.style,
            "seconds_a_move": agent.seconds_a_move,
            **{spreadsheet_text(f"against {r.label}"): s and s.rate for r, s in rivals},
            "seed": self.seed,
        }


def _standing_to_json(agent: Standing) -> dict[str, Any]:
    return {
        "name": agent.name,
        "label": agent.label,
        "games": agent.games,
        "wins": agent.wins,
        "win_rate": agent.win_rate,
        "interval": list(agent.interval),
        "forfeits": agent.forfeits,
        "forfeit_reasons": dict(agent.forfeit_reasons),
        "forfeit_places": dict(agent.forfeit_places),
        "rating": agent.rating,
        "rating_interval": list(agent.rating_interval),
        "learns": agent.learns,
        "style": dict(agent.style),
        "counts": dict(agent.counts),
    }


def _share_to_json(part: Share | None) -> dict[str, Any] | None:
    if part is None:
        return None
    interval = list(part.interval)
    return {"wins": part.wins, "games": part.games, "win_rate": part.rate, "interval": interval}


def conclude(kind: str, schedule: Schedule, run: Runner, games_before_seed: int) -> Result:
    from dicewise.arena._ratings import rate

    wins = run.tally.wins()
    ratings = rate(wins, len(schedule.entrants))
    return Result(
        kind=kind,
        games=run.tally.games,
        seed=schedule.seed,
        seats=schedule.seats,
        tables=schedule.tables,
        agents=tuple(_standing(schedule, run, wins, n, rating) for n, rating in enumerate(ratings)),
        sprt=run.verdict,
        notes=tuple(_notes(schedule, run, games_before_seed)),
        _adapter=schedule.adapter,
    )


def _share(wins: Wins, number: int, rival: int | None = None) -> Share:
    """Of the games at these tables; with `rival`, of those that either won."""
    import numpy as np

    won: Any = 0
    games: Any = 0
    tables = [table for table in wins if rival is None or rival in table]
    if not tables:
        return share(Sample())
    deals_at_all = max(len(wins[table]) for table in tables)
    for table in tables:
        # A run that stopped may have played only some of its last table's deals.
        deals = np.pad(wins[table], ((0, deals_at_all - len(wins[table])), (0, 0)))
        own = deals[:, table.index(number)]
        won += own
        games += deals.sum(axis=1) if rival is None else own + deals[:, table.index(rival)]
    return share(Sample(zip(won.tolist(), games.tolist(), strict=True)), len(tables))


def _standing(
    schedule: Schedule, run: Runner, wins: Wins, number: int, rating: tuple[float, float, float]
) -> Standing:
    entrant, conduct = schedule.entrants[number], run.tally.conduct[number]
    wins = {table: deals for table, deals in wins.items() if number in table}
    counts, overall = conduct.counts, _share(wins, number)
    habits = schedule.adapter.habits
    counted = sorted(
        {"moves", *(n for habit in habits.values() for n in (habit.part, habit.whole))}
    )
    return Standing(
        name=entrant.name,
        label=entrant.label,
        games=overall.games,
        wins=overall.wins,
        interval=overall.interval,
        rating=rating[0],
        rating_interval=rating[1:],
        against=tuple(
            None if rival == number else _share(wins, number, rival)
            for rival in range(len(schedule.entrants))
        ),
        style={name: _ratio(counts[h.part], counts[h.whole]) for name, h in habits.items()},
        counts={name: counts[name] for name in counted},
        forfeit_reasons=dict(conduct.forfeits.most_common()),
        forfeit_places=conduct.places,
        learns=_learned(schedule, run, number),
        seconds_a_move=_ratio(conduct.seconds, counts["moves"]),
    )


def _ratio(part: float, whole: int) -> float | None:
    return part / whole if whole else None


def _notes(schedule: Schedule, run: Runner, games_before_seed: int) -> Iterator[str]:
    if run.change:
        state = (
            "This run is finished" if run.finished else "These are the games of a run that stopped"
        )
        yield f"{state}, and {run.change}. The figures are for the players as they were."
    found = [schedule.entrants[number].label for number in sorted(run.found_learning)]
    if found:
        yield (
            f"The state of {listing(found, 'and')} changes from game to game. If that never "
            "changes its play, `learns = False` lets its games run in any order."
        )
    silent = [entrant.label for entrant in schedule.entrants if entrant.learns is None]
    if silent and not schedule.method.finds_learners:
        yield (
            f"This run was begun by a dicewise that reset {listing(silent, 'and')} every few "
            "games, and went on so. Start afresh to measure any learning."
        )
    if learners := [e.label for n, e in enumerate(schedule.entrants) if _learned(schedule, run, n)]:
        verb, whose = ("learn", "their") if len(learners) > 1 else ("learns", "its")
        yield (
            f"{listing(learners, 'and')} {verb} across games, so {whose} games ran in order, with "
            "one instance for each table and rotation. The intervals take deals as independent, "
            "which is only roughly so while an agent learns."
        )
    if run.verdict and run.verdict.answer != "undecided":
        yield "The intervals do not allow for the test having chosen when to stop."
    if games_before_seed:
        yield (
            f"The run was killed after {plural(games_before_seed, 'game')}, and the seed that it "
            "had drawn was lost. This seed dealt the rest, so it does not repeat the whole."
        )


def _learned(schedule: Schedule, run: Runner, number: int) -> bool:
    return bool(schedule.entrants[number].learns) or number in run.found_learning
