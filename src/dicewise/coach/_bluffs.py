"""Everyone's bluffs in a recorded game, and what came of each."""

from collections.abc import Iterator
from dataclasses import dataclass

from dicewise.coach._michigan import narrator_for
from dicewise.michigan import Challenge, Record, State

_RESULTS = {
    "passed": "it got through",
    "caught": "it was caught",
    "came true": "it was called, but came true",
}


@dataclass(frozen=True, slots=True)
class Bluff:
    """A claim that was likelier false than true, from its maker's own dice."""

    round: int
    move: int
    seat: int
    result: str
    """One of passed, caught and came true."""
    text: str

    @property
    def worked(self) -> bool:
        return self.result != "caught"


def bluffs_in(record: Record, you: int) -> Iterator[Bluff]:
    """Those of every finished round."""
    turns: list[State] = []
    for state in record.states():
        if state.turn is not None:
            turns.append(state)
        elif turns:
            yield from _bluffs_of_round(record, you, turns, state)
            turns = []


def _bluffs_of_round(record: Record, you: int, turns: list[State], end: State) -> Iterator[Bluff]:
    showdown, narrator = end.showdowns[-1], narrator_for(end.view(you), record.players)
    for number, (before, action) in enumerate(zip(turns, showdown.history, strict=True), 1):
        if not before.view(action.seat).is_bluff(action.move):
            continue
        result = "passed"
        if action is showdown.claim and isinstance(showdown.call.move, Challenge):
            result = "caught" if showdown.caller_was_right else "came true"
        claim = narrator.claim(action.seat, showdown.history[:number])
        text = f"{'Your' + claim[4:] if action.seat == you else claim} was a bluff: "
        yield Bluff(len(end.showdowns), number, action.seat, result, f"{text}{_RESULTS[result]}.")
