"""Why an agent stopped, or ran on, without sending a command."""

import re
from collections.abc import Callable

from dicewise._support.text import listing

Command = Callable[[str], str]

_STATE = re.compile(r"==>S: (S\d+)\s*(?:\((.*?)\))?")
_SELECTED = re.compile(r"\bO: (\w+)(?: \((.*)\))?")
_MOST_NAMES = 5
_NOTICES = re.compile(
    r"(?:Goal stack depth exceeded.*?of your system|System halted|Interrupt received"
    r"|This Agent halted)\.\s*",
    re.DOTALL,
)


def impasse(command: Command) -> str | None:
    """What the agent did, if it is stuck in an impasse. It reads on from a subject."""
    stack = command("print --stack")
    states = _STATE.findall(stack)
    # Below the impasse that nothing resolves, each further state is empty in its turn.
    last = max((n for n, (_, kind) in enumerate(states) if kind != "state no-change"), default=0)
    if last == len(states) - 1:
        return None
    state, kind = states[last]
    if not last:
        return "proposed no operator"
    if kind == "operator no-change":
        selected = _SELECTED.findall(stack.partition(f"==>S: {state} ")[0])[-1]
        return f"selected {selected[1] or 'an operator'}, which nothing applied or ended"
    items = re.findall(r"\^item (\w+)", command(f"print {state}"))
    named = (re.search(r"\^name (\S+?)\)?(?:\s|$)", command(f"print {item}")) for item in items)
    names = _some([found[1] if found else "one with no name" for found in named])
    if kind == "operator tie":
        return f"tied between operators ({names}), with no preference to choose by"
    return f"had preferences that cannot all be met, for its operators ({names})"


def loop(trace: str, cycles: int) -> str:
    """From the trace of a few more decisions."""
    selected = [name or "one with no name" for _, name in _SELECTED.findall(trace)]
    limit = f"{cycles:,} decision cycles"
    if not selected:
        return f"proposed no operator in {limit}"
    return f"looped for {limit}, selecting {_some(selected)}"


def _some(names: list[str]) -> str:
    distinct = sorted(set(names))
    return listing(distinct[:_MOST_NAMES] + ["others"] * (len(distinct) > _MOST_NAMES), "and")


def without_notices(printed: str) -> str:
    """Without the kernel's words on a stop, which call every one a halt and an interrupt."""
    return _NOTICES.sub("", printed)


def folded(trace: str) -> str:
    """A trace with each run of empty states as one line."""

    def fold(run: re.Match[str]) -> str:
        first, *rest = run[0].splitlines()
        return f"{first}\n        ... and {len(rest)} more like it: no operator was proposed\n"

    lines = r"(?:^.*==>S: S\d+ \(state no-change\) *\n){3,}"
    whole = without_notices(trace) + "\n"
    return re.sub(lines, fold, whole, flags=re.MULTILINE).removesuffix("\n")
