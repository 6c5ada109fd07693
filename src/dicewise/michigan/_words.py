"""The players' own words for counts and faces."""

from dicewise.michigan._rules import Dice

NUMBERS = (
    *("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"),
    *("eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen"),
    *("nineteen", "twenty"),
)
PLURALS = {1: "ones", 2: "twos", 3: "threes", 4: "fours", 5: "fives", 6: "sixes"}


def number_word(number: int) -> str:
    return NUMBERS[number] if 0 <= number < len(NUMBERS) else str(number)


def dice_phrase(count: int, face: int) -> str:
    """As said at the table: "three sixes", "one four", "no twos"."""
    faces = number_word(face) if count == 1 else PLURALS.get(face, f"{face}s")
    return f"{number_word(count) if count else 'no'} {faces}"


def faces_phrase(dice: Dice) -> str:
    return " ".join(map(str, dice))
