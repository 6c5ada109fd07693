"""Drawing a table of liar's dice: cups, pushed dice, moves and showdowns."""

from collections.abc import Callable, Sequence

from rich.cells import cell_len
from rich.text import Text

from dicewise._support.text import plural, printable, shorten
from dicewise.cli._terminal.screen import Screen
from dicewise.michigan import (
    Action,
    Bid,
    Commentary,
    Dice,
    Move,
    Record,
    Rules,
    Showdown,
    State,
    Table,
    View,
    counts_towards,
)


class Board:
    """Shows one game, to the player in seat `you` or to an onlooker."""

    def __init__(
        self, screen: Screen, rules: Rules, names: Sequence[str], you: int | None = None
    ) -> None:
        self.screen = screen
        self.narrator = Commentary([shorten(printable(name), 30) for name in names], you, rules)
        self._width = max(cell_len(self.narrator.name(seat)) for seat in range(len(names)))

    def open_round(self, table: Table) -> None:
        number = len(table.showdowns) + 1
        self.screen.heading(f"Round {number}: {table.dice_in_play} dice in play")
        if table.special:
            self.screen.line(self.narrator.special_round(table), style="magenta")

    def move(self, action: Action, before: Sequence[Action]) -> None:
        self.screen.line(self.narrator.move(action, before))

    def turn(self, seat: int, move: Move, before: Table, after: Table, pause: float = 0) -> None:
        """A move of a live game, and all that follows from it."""
        self.move(Action(seat, move), before.history)
        if after.winner is not None:
            self.showdown(after.showdowns[-1])
            self.screen.line()
            self.screen.line(self.narrator.victory(after.winner), style="bold green")
        elif not after.history:
            self.showdown(after.showdowns[-1])
            you = self.narrator.you
            if you is not None and before.dice[you] and not after.dice[you]:
                self.screen.wait("Press Enter to see how the game ends. ")
            else:
                self.screen.pause(pause)
            self.open_round(after)

    def table(self, view: View) -> None:
        """All that the player may know, and what they may do."""
        self.screen.line()
        for seat in view.seats_in:
            cup = _dice(view.cup, style="bold cyan") if seat == view.seat else _cup(view, seat)
            notes = ["passed"] * (seat in view.passed) + ["exact spent"] * (seat in view.exact_used)
            note = Text(f"  ({', '.join(notes)})" if notes else "", style="dim")
            self._row(seat, cup, _dice(view.pushed[seat], style="bold"), note, view.lives)
        if view.rules.wild(view.special) and not view.wild:
            ones = view.rules.words.ones.capitalize()
            self.screen.line(f"{ones} have been bid, so they are not wild.", style="magenta")
        if view.history:
            moves = ", ".join(
                f"{self._said(a.move)} ({self.narrator.name(a.seat)})" for a in view.history
            )
            self.screen.line(Text("This round: ", style="dim"), moves)
        self.screen.line(Text("You may: ", style="dim"), "; ".join(self.choices(view)))

    def showdown(self, showdown: Showdown) -> None:
        if claim := showdown.claim:
            self.screen.line()
            for seat in (seat for seat, count in enumerate(showdown.dice) if count):
                counts = _counts(showdown, claim, seat)
                cup, pushed = (_marked(d[seat], counts) for d in (showdown.cups, showdown.pushed))
                self._row(seat, cup, pushed)
            self.screen.line("  * counts", style="dim")
            self.screen.line(self.narrator.finding(showdown))
        you = self.narrator.you
        lost = you is not None and showdown.remaining_after[you] < showdown.remaining[you]
        self.screen.line(self.narrator.outcome(showdown), style="bold red" if lost else "bold")

    def retell(self, record: Record) -> None:
        """A whole record, with every cup open."""
        states = record.states()
        state = next(states)
        for after in states:
            self._retell_step(state, after)
            state = after
        self.screen.line()
        if state.winner is not None:
            self.screen.line(self.narrator.victory(state.winner), style="bold green")
        elif state.turn is None:
            self.screen.line("The record stops here, between two rounds.")
        else:
            self.screen.line(f"The record stops here, on {self.narrator.whose(state.turn)} turn.")

    def _retell_step(self, state: State, after: State) -> None:
        if state.turn is None:
            self.open_round(after)
            for seat in after.seats_in:
                self._row(seat, _dice(after.cups[seat]), Text(), lives=after.lives)
        elif after.turn is None:
            self.move(after.showdowns[-1].call, state.history)
            self.showdown(after.showdowns[-1])
        else:
            self.move(after.history[-1], state.history)
            if after.pushed != state.pushed:
                self._row(
                    state.turn, _dice(after.cups[state.turn]), _dice(after.pushed[state.turn])
                )

    def _row(
        self, seat: int, cup: Text, pushed: Text, note: Text | str = "", lives: Sequence[int] = ()
    ) -> None:
        name = self.narrator.name(seat)
        gap = " " * (self._width - cell_len(name) + 2)
        left = f"{plural(lives[seat], 'life', 'lives'):9}" if lives else ""
        self.screen.line(f"  {name}{gap}{left}", cup, "   pushed " if pushed else "", pushed, note)

    def choices(self, view: View) -> list[str]:
        """Each can be typed as it stands, or has an example in quotes."""
        legal = view.legal
        if legal is None:
            word = view.rules.exact_word
            return [f"call {word} out of turn", "press Enter to let it go"]
        choices = []
        if legal.bids:
            lowest = legal.bids[0]
            more = "more of that face" if view.fixed_face else "higher"
            bid = f"bid {self._said(lowest)} ({lowest.count} {lowest.face}) or {more}"
            choices.append(bid if view.bid else self._opening(view, legal.bids))
        if legal.can_push:
            example = f"{legal.bids[0].count} {legal.bids[0].face} push {view.cup[0]}"
            choices.append(f"push dice with a bid, as in '{example}'")
        return choices + [self.narrator.choice(call, view.history) for call in legal.calls]

    def _opening(self, view: View, bids: Sequence[Bid]) -> str:
        example = Bid(max(view.least_opening(4), 2), 4)
        such = f"such as '{example.count} 4' for {self._said(example)}"
        ones = next((bid for bid in bids if bid.face == 1), None)
        if view.rules.least_opening == "any":
            return f"open with any bid{'' if ones else f' but {view.rules.words.ones}'}, {such}"
        also = f", or at least {self._said(ones)}" if ones else ""
        return f"open with at least {example.count} of a face, {such}{also}"

    def _said(self, move: Move) -> str:
        return move.said(self.narrator.rules.words) if isinstance(move, Bid) else str(move)


def _dice(dice: Dice, style: str = "") -> Text:
    return Text(" ".join(f"[{die}]" for die in dice), style=style)


def _cup(table: Table, seat: int) -> Text:
    return Text(" ".join(["[?]"] * table.hidden(seat)), style="dim")


def _marked(dice: Dice, counts: Callable[[int], bool]) -> Text:
    return Text(" ").join(
        Text(f"[{die}]*", style="bold green") if counts(die) else Text(f"[{die}] ", style="dim")
        for die in dice
    )


def _counts(showdown: Showdown, claim: Action, seat: int) -> Callable[[int], bool]:
    """Which of a seat's dice decide the claim."""
    if isinstance(claim.move, Bid):
        face = claim.move.face
        return lambda die: counts_towards(die, face, showdown.wild)
    return lambda die: seat == claim.seat
