"""Finding attributes and values that an agent's rules test on the link, and that it lacks."""

from difflib import get_close_matches

from dicewise._support.text import listing
from dicewise.soar._link import FLAG, SHAPE, WORDS
from dicewise.soar._rule_text import Element, elements, groups, is_variable, rules_in

_MOST_NAMED = 10


def attributes_tested(printed: str) -> set[str]:
    return {test.attribute for rule in rules_in(printed) for test in _elements(rule.conditions)}


def missing_from_the_link(printed: str) -> list[str]:
    """A sentence on each. An attribute that a rule makes is the agent's own, wherever it is put."""
    rules = [(r.name, _elements(r.conditions), _elements(r.actions)) for r in rules_in(printed)]
    made = {action.attribute for _, _, actions in rules for action in actions}
    # Agents keep short cuts to parts of the link, such as ^in on their state.
    short_cuts: dict[str, str] = {"input-link": "input-link"}
    while True:
        kinds = [_kinds(tests, short_cuts) for _, tests, _ in rules]
        found = {
            action.attribute: own[action.value[0]]
            for (_, _, actions), own in zip(rules, kinds, strict=True)
            for action in actions
            if action.value and action.value[0] in own and action.attribute not in short_cuts
        }
        if not found:
            break
        short_cuts |= found
    put_on_the_link = {
        (own.get(action.identifier), action.attribute)
        for (_, _, actions), own in zip(rules, kinds, strict=True)
        for action in actions
    }
    missing: dict[tuple[str, ...], str] = {}
    for (name, tests, _), own in zip(rules, kinds, strict=True):
        for test in tests:
            kind, attribute = own.get(test.identifier), test.attribute
            is_open = is_variable(attribute) or attribute in ("{", "<<", "<>")
            if kind and not is_open and attribute not in made and attribute not in SHAPE[kind]:
                missing.setdefault((kind, attribute), _no_attribute(kind, attribute, name))
            words = WORDS.get((kind or "", attribute))
            if words and (kind, attribute) not in put_on_the_link:
                for value in (value for value in test.constants if value not in words):
                    missing.setdefault((attribute, value), _no_value(attribute, value, words, name))
    return list(missing.values())[:_MOST_NAMED]


def _elements(side: str) -> list[Element]:
    return [element for group in groups(side) for element in elements(group)]


def _kinds(tests: list[Element], short_cuts: dict[str, str]) -> dict[str, str]:
    """The part of the link that each of a rule's variables stands for."""
    kinds: dict[str, str] = {}
    for _ in tests:
        known = len(kinds)
        for test in tests:
            parent = SHAPE.get(kinds.get(test.identifier, ""), short_cuts)
            if kind := parent.get(test.attribute):
                kinds |= {variable: kind for variable in test.variables if variable not in kinds}
        if len(kinds) == known:
            break
    return kinds


def _no_value(attribute: str, value: str, words: tuple[str, ...], rule: str) -> str:
    right = "Flags are true and false" if words == FLAG else f"There it is {listing(words)}"
    return f"The rule {rule} tests ^{attribute} {value}, a value that the link never has. {right}."


def _no_attribute(kind: str, attribute: str, rule: str) -> str:
    (nearest,) = get_close_matches(attribute, list(SHAPE[kind]), n=1, cutoff=0)
    homes = [other for other, own in SHAPE.items() if attribute in own]
    elsewhere = f" ^{attribute} is under {homes[0]}." if homes else ""
    return (
        f"The rule {rule} tests ^{attribute}, which the link lacks under {kind}. "
        f"The nearest there is ^{nearest}.{elsewhere}"
    )
