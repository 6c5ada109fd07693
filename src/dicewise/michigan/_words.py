"""The players' own words for counts, faces and calls."""

from dataclasses import dataclass

from dicewise.michigan._faces import Dice

NUMBERS = (
    *("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"),
    *("eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen"),
    *("nineteen", "twenty"),
)
_PLURALS = {2: "twos", 3: "threes", 4: "fours", 5: "fives", 6: "sixes"}


@dataclass(frozen=True, slots=True, kw_only=True)
class Words:
    """What a game calls things. Its exact call and its one-die round are named by its options."""

    one: str = "one"
    ones: str = "ones"
    challenge: str = "challenge"
    to_challenge: str = "challenge"
    """The verb, as it goes before a claim."""
    shout: str = "Liar!"

    def faces(self, face: int, count: int = 2) -> str:
        """The name of so many dice of a face: "fours", or "four"."""
        if face == 1:
            return self.one if count == 1 else self.ones
        return number_word(face) if count == 1 else _PLURALS.get(face, f"{face}s")

    def dice(self, count: int, face: int) -> str:
        """As said at the table: "three sixes", "one four", "no twos"."""
        return f"{number_word(count) if count else 'no'} {self.faces(face, count)}"


PLAIN_WORDS = Words()


def number_word(number: int) -> str:
    return NUMBERS[number] if 0 <= number < len(NUMBERS) else str(number)


def faces_phrase(dice: Dice) -> str:
    return " ".join(map(str, dice))
