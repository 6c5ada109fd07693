"""A result as plain text."""

import textwrap
from collections.abc import Sequence

from dicewise._support.tables import text_table
from dicewise._support.text import plural, printable
from dicewise.arena._adapter import GameAdapter, possible_habits
from dicewise.arena._findings import Findings, Standing
from dicewise.arena._intervals import Share
from dicewise.arena._sprt import Verdict

_REASONS_SHOWN = 3


def report(result: Findings, adapter: GameAdapter, style: bool) -> str:
    is_tournament = result.kind == "tournament"
    order = ranking(result) if is_tournament else list(range(len(result.agents)))
    agents = [result.agents[number] for number in order]
    parts = [headline(result, adapter), _standings(agents, is_tournament)]
    if is_tournament:
        parts.append(_cross_table(agents, order))
    if style:
        parts.append(_styles(agents, adapter))
    parts += [_forfeits(agent) for agent in agents if agent.forfeits]
    if result.set_aside:
        lines = (printable(f"  {name}: {' '.join(why.split())}") for name, why in result.set_aside)
        parts.append("\n".join(["Set aside:", *lines]))
    sentences = [_verdict(result.sprt, agents[0])] if result.sprt else []
    parts += [textwrap.fill(printable(text), 80) for text in (*sentences, *result.notes)]
    return "\n\n".join(parts)


def ranking(result: Findings) -> list[int]:
    """The agents' numbers, best first."""
    return sorted(range(len(result.agents)), key=lambda number: -result.agents[number].rating)


def headline(result: Findings, adapter: GameAdapter) -> str:
    tables = f" at {result.tables:,} tables of {result.seats}" if result.tables > 1 else ""
    games = plural(result.games, "game")
    return printable(
        f"{games} of {adapter.title}{',' if tables else ''}{tables}. Seed {result.seed}."
    )


def _standings(agents: Sequence[Standing], rated: bool) -> str:
    heads = ["rating", "95% interval", "games"] if rated else []
    rows = [["agent", *heads, "wins", "win rate", "95% interval", "forfeits"]]
    for agent in agents:
        low, high = map(round, agent.rating_interval)
        rating = [f"{round(agent.rating):+}", f"{low:+} to {high:+}", f"{agent.games:,}"]
        interval = "{:.1%} to {:.1%}".format(*agent.interval)
        rate = f"{agent.win_rate:.1%}" if agent.games else "-"
        wins = [f"{agent.wins:,}", rate, interval, f"{agent.forfeits:,}"]
        rows.append([agent.label, *(rating if rated else []), *wins])
    return text_table(rows)


def _cross_table(agents: Sequence[Standing], order: Sequence[int]) -> str:
    rows = [["", *(str(rank) for rank, _ in enumerate(agents, 1))]]
    for rank, agent in enumerate(agents, 1):
        rows.append([f"{rank} {agent.label}", *(_cell(agent.against[rival]) for rival in order)])
    return f"The row's % of the games won by row or column, with 95% intervals:\n{text_table(rows)}"


def _cell(part: Share | None) -> str:
    if part is None or part.rate is None:
        return "-"
    low, high = part.interval
    return f"{100 * part.rate:.0f} ({100 * low:.0f}-{100 * high:.0f})"


def _styles(agents: Sequence[Standing], adapter: GameAdapter) -> str:
    habits = possible_habits(adapter)
    heads = ["won" if name.endswith("_won") else name.replace("_", " ") for name in habits]
    rows = [["style", *heads, "ms a move"]]
    for agent in agents:
        rates = [_shown(agent.style[name], h.shown_as) for name, h in habits.items()]
        time = agent.seconds_a_move and 1000 * agent.seconds_a_move
        rows.append([agent.label, *rates, _shown(time, ",.3f")])
    return text_table(rows)


def _shown(value: float | None, form: str) -> str:
    return "-" if value is None else format(value, form)


def _forfeits(agent: Standing) -> str:
    reasons = list(agent.forfeit_reasons.items())
    lines = [f"{agent.label} forfeited {plural(agent.forfeits, 'move')}:"]
    for reason, count in reasons[:_REASONS_SHOWN]:
        lines.append(f"  {count:,} x {reason}")
        lines += [
            f"      first in {place}" for place in [agent.forfeit_places.get(reason)] if place
        ]
    if rest := sum(count for _, count in reasons[_REASONS_SHOWN:]):
        lines.append(f"  {rest:,} for other reasons")
    return "\n".join(map(printable, lines))


def _verdict(verdict: Verdict, agent: Standing) -> str:
    fair, better = f"{verdict.fair:.1%}", f"{verdict.fair + verdict.test.margin:.1%}"
    finding = {
        "better": f"{agent.label} is better: it wins more than {fair}",
        "not better": f"{agent.label} is not better by the margin: it wins less than {better}",
        "undecided": f"Undecided: the games ran out before they told {fair} from {better}",
    }[verdict.answer]
    low, high = verdict.test.bounds
    return f"{finding}. The log-likelihood ratio is {verdict.llr:.2f}, of {low:.2f} to {high:.2f}."
