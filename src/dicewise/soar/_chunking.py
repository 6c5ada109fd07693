"""What it takes for agents that chunk to run on this kernel."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from dicewise._support.files import read_text
from dicewise.soar._rule_text import Element, elements, groups, is_variable, rules_in
from dicewise.soar._setup import FILE_MEGABYTES

_RETURN = """sp {dicewise*return-computed-preference
    (state <s> ^dicewise-computed <c>) (<c> ^state <ss> ^operator <o> ^value <v>)
    --> (<ss> ^operator <o> = <v>)}"""


def older_settings(files: Iterable[Path]) -> list[str]:
    """For an agent that turns chunking on with `learn`, the command that `chunk` replaced.

    The kernel now adds to a chunk the reasons why each operator was selected. For an agent that
    compares its evaluations in pairs, those make rules so large that matching fills the memory.
    """
    texts = (read_text(path, FILE_MEGABYTES) for path in files)
    is_older = any(re.search(r"^\s*learn\s+-", text, re.MULTILINE) for text in texts)
    return ["chunk add-osk off"] * is_older


def without_computed_preferences(printed: str) -> Iterator[str]:
    """New versions of the rules that return a numeric preference straight from a function.

    The 9.6.5 kernel crashes as it makes a chunk of one. Kept on the substate and returned by
    another rule, the number means the same, and the chunk is one that learning can tune.
    """
    for rule in rules_in(printed):
        states = [group[1] for group in groups(rule.conditions) if group[:1] == ["state"]]
        actions, computed = [], []
        for group in groups(rule.actions):
            own = elements(group)
            computed += (moved := [e for e in own if _is_computed(e) and states != [e.identifier]])
            kept = [
                f"({e.identifier} ^{e.attribute} {' '.join(e.value)})"
                for e in own
                if e not in moved
            ]
            actions += kept if moved else [f"({' '.join(group)})"]
        for number, (state, _, (operator, _, *value)) in enumerate(computed):
            substate = next((other for other in states if other != state), state)
            actions.append(
                f"({substate} ^dicewise-computed <dicewise{number}>) (<dicewise{number}> "
                f"^state {state} ^operator {operator} ^value {' '.join(value)})"
            )
        if computed:
            yield f"sp {{{rule.name}\n{rule.conditions}-->\n{' '.join(actions)}}}\n{_RETURN}"


def _is_computed(action: Element) -> bool:
    is_indifferent = action.attribute == "operator" and action.value[1:3] == ("=", "(")
    return is_indifferent and is_variable(action.value[0]) and action.value[-1] == ")"
