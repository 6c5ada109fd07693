"""A review on the screen: the graph, the graded moves, and luck against error."""

from rich.text import Text

from dicewise import games
from dicewise.cli._terminal.screen import Screen
from dicewise.coach import GradedMove, Review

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
    for move in review.moves:
        if move.judgement.loss or not review.exact:
            _move(screen, move)
    if review.bluffs:
        screen.heading("Bluffs")
    for bluff in review.bluffs:
        screen.line(f"{f'{bluff.round}.{bluff.move}':6}{bluff.text}")
    screen.line()
    screen.line(review.headline, style="bold")
    screen.line(review.summary)


def _graph(screen: Screen, chances: list[float]) -> None:
    last = len(chances) - 1
    columns = [chances[round(column * last / (_COLUMNS - 1))] for column in range(_COLUMNS)]
    shades = " .#" if screen.ascii_only else " ▁▂▃▄▅▆▇█"
    for row in reversed(range(_ROWS)):
        fills = (min(max(chance * _ROWS - row, 0), 1) for chance in columns)
        bars = "".join(shades[round(fill * (len(shades) - 1))] for fill in fills)
        label = {_ROWS - 1: "100%", _ROWS // 2 - 1: "50%", 0: "0%"}.get(row, "")
        screen.line(f"{label:>4} |", Text(bars, style="cyan"))


def _move(screen: Screen, move: GradedMove) -> None:
    judgement, gap = move.judgement, " " * 6
    played = judgement.played
    grade = Text(judgement.grade, style=_STYLES.get(judgement.grade, ""))
    screen.line(f"{move.place:6}{move.situation}", style="dim")
    screen.line(f"{gap}{played.text} ({played.figures}): ", grade)
    screen.wrapped(played.reason, gap)
    if played.is_marked_down or (played.exact and played.loss):
        screen.wrapped(judgement.better, gap)
