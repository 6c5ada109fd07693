"""The rules of a table of either family, told to a player."""

from collections.abc import Iterator

from dicewise import games, michigan, pig
from dicewise._support.text import listing
from dicewise.web._store import Json


def rules_page(rules: games.Rules) -> Json:
    told = _pig_sections(rules) if isinstance(rules, pig.Rules) else michigan.explain(rules)
    sections = [
        {"title": title, "text": text, "bids": [[bid.count, bid.face] for bid in bids]}
        for title, text, bids in told
    ]
    return {"title": rules.title, "house_rules": house_rules(rules), "sections": sections}


def house_rules(rules: games.Rules) -> Json | None:
    """How they differ from the game that they are named after, or else from the nearest."""
    if isinstance(rules, pig.Rules) or rules.is_named_set:
        return None
    own = rules.options
    base = michigan.named_set(rules.name) or max(
        michigan.RULE_SETS.values(), key=lambda named: len(named.options.items() & own.items())
    )
    changes = []
    for option in michigan.OPTIONS:
        if own[option.name] != base.options[option.name]:
            choice = option.choices[own[option.name]]
            changes.append(f"{option.question}: {choice[0].lower()}{choice[1:]}.")
    return {"base": base.title, "changes": changes}


def risks(rules: pig.Rules) -> str:
    """What a bad roll costs."""
    costs = {"bust": "your turn total", "wipe": "your whole score as well"}
    return " ".join(
        f"On {rolls} you lose {cost}, and your turn ends."
        for effect, cost in costs.items()
        if (rolls := _rolls(rules, effect))
    )


def _rolls(rules: pig.Rules, effect: str) -> str:
    found = [outcome for outcome in rules.outcomes if outcome.effect == effect]
    dice = {outcome.dice for outcome in found}
    if dice == {(1, other) for other in range(2, 7)}:
        return "a single one"
    return {frozenset({(1,)}): "a one", frozenset({(1, 1)}): "two ones"}.get(
        frozenset(dice), listing(outcome.label for outcome in found)
    )


def _pig_sections(rules: pig.Rules) -> Iterator[tuple[str, str, tuple[michigan.Bid, ...]]]:
    verb, gains = rules.verb, [outcome for outcome in rules.outcomes if outcome.points]
    worth = [f"{o} scores {o.points}" for o in gains if o.points != sum(o.dice)]
    pips = "A good roll scores the pips that it shows" if len(worth) < len(gains) else ""
    scoring = ", but ".join(filter(None, [pips, "; ".join(worth)]))
    yield "The race", f"Two players take turns. The first to score {rules.goal} wins.", ()
    yield (
        verb.capitalize(),
        f"On your turn, {verb} as often as you dare. What you score adds up to your turn total. "
        f"{scoring[0].upper()}{scoring[1:]}. {risks(rules)}",
        (),
    )
    yield (
        "Hold",
        f"After any good {verb} you may hold: the turn total is added to your score, and your "
        "turn ends. Once holding would win, you must hold.",
        (),
    )
