"""A review on the screen: the graph, the graded moves, and luck against error."""

from rich.text import Text

from dicewise import games
from dicewise._support.text import plural
from dicewise.cli._terminal.screen import Screen
from dicewise.coach import GRADES, GradedMove, Review, percent

_ROWS, _COLUMNS = 8, 64
_STYLES = {"blunder": "bold red", "mistake": "red", "inaccuracy": "yellow", "best": "green"}


def show_review(review: Review, record: games.Record, number: int) -> None:
    screen = Screen()
    name = record.players[review.seat]
    screen.line(
        f"Game {number}, {record.rules.name}, from seat {review.seat} ({name}).", style="bold"
    )
    screen.line("Every figure is exact." if review.exact else "~ marks an estimate.", style="dim")
    screen.heading("Chance of winning")
    _graph(screen, [review.start, *(point.win for point in review.curve)])
    screen.heading("Moves")
    # A Pig game is mostly obvious rolls, so only its errors are listed.
    listed = [move for move in review.moves if move.judgement.loss or not review.exact]
    width = max((len(move.judgement.played.text) for move in listed), default=0)
    for move in listed:
        _move(screen, move, width, review.exact)
    grades = [move.judgement.grade for move in review.moves]
    plurals = {"inaccuracy": "inaccuracies"}
    counts = (plural(grades.count(grade), grade, plurals.get(grade)) for grade, _ in GRADES)
    screen.line(f"{plural(len(grades), 'move')}: {', '.join(counts)}.")
    screen.line()
    screen.line(review.summary, style="bold")


def _graph(screen: Screen, chances: list[float]) -> None:
    last = len(chances) - 1
    columns = [chances[round(column * last / (_COLUMNS - 1))] for column in range(_COLUMNS)]
    shades = " .#" if screen.ascii_only else " ▁▂▃▄▅▆▇█"
    for row in reversed(range(_ROWS)):
        fills = (min(max(chance * _ROWS - row, 0), 1) for chance in columns)
        bars = "".join(shades[round(fill * (len(shades) - 1))] for fill in fills)
        label = {_ROWS - 1: "100%", _ROWS // 2 - 1: "50%", 0: "0%"}.get(row, "")
        screen.line(f"{label:>4} |", Text(bars, style="cyan"))


def _move(screen: Screen, move: GradedMove, width: int, exact: bool) -> None:
    judgement = move.judgement
    played, best = judgement.played, judgement.best
    place = f"move {move.move}" if exact else f"round {move.round}"
    grade = Text(judgement.grade, style=_STYLES.get(judgement.grade, ""))
    screen.line(f"{place:9} {played.text:{width}}  {percent(played.win, exact):>6}  ", grade)
    if judgement.loss and (exact or judgement.grade != "good"):
        screen.line(f"{'':9}   better: {best.text}, {percent(best.win, exact)}", style="dim")
