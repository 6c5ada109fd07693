"""The guided game of Piglet or Pig: a turn that is banked, and a turn that is lost."""

from dicewise._support.text import plural
from dicewise.pig import Rules
from dicewise.web._guide._script import Lesson, Script
from dicewise.web._rules_pages import risks
from dicewise.web._store import Json


def pig_script(rules: Rules) -> Script:
    verb = rules.verb
    gains = sorted((o for o in rules.outcomes if o.points), key=lambda o: o.points)
    good, bad = gains[len(gains) // 2], next(o for o in rules.outcomes if not o.points)
    roll: Json = {"task": f"{verb.capitalize()}.", "move": {"roll": True}}
    lessons = [
        Lesson(
            version=0,
            title="The race",
            text=f"The first to score {rules.goal} wins. A good {verb} adds to your turn total.",
            **roll,
        ),
        Lesson(
            version=1,
            title="The risk",
            text=f"Your turn total is {plural(good.points, 'point')}, and you may go on. "
            f"{risks(rules)}",
            **roll,
        ),
        Lesson(
            version=2,
            title="Hold",
            text="To hold is to add the turn total to your score, and end your turn.",
            task=f"Hold, and bank {2 * good.points}.",
            move={"hold": True},
        ),
        Lesson(
            version=5,
            title="A lost turn",
            text=f"Your tutor went on, got {bad}, and scored nothing. Your score stands.",
            **roll,
        ),
        Lesson(
            version=6,
            title="When to hold",
            text="The more you have at risk, the sooner you should hold. When behind, dare more.",
            task="Hold, for now.",
            move={"hold": True},
        ),
        Lesson(version=7, title="Play on", text="From here it is a fair game. The coach can help."),
    ]
    outcomes = [good, good, None, good, bad, good]
    log: list[Json] = [{"roll": o.label} if o else {"hold": True} for o in outcomes]
    moves = [*map(bool, outcomes), False]
    return Script([f"hold-at-{max(1, rules.goal // 10)}"], moves, [{"first": 0}, *log], lessons)
