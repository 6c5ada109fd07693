"""What a student's program shows of itself without being run."""

import ast
import re
from dataclasses import dataclass
from pathlib import Path

_POLICY = re.compile(
    r"(?i)policy|^should_?(flip|roll)$|^(best|get|choose)_?(action|move)$|^decide$"
)
_WORK = (ast.FunctionDef, ast.For, ast.While, ast.comprehension)


@dataclass(frozen=True, slots=True)
class Outline:
    """The name of the function that is its policy, and the goal that it sets, if it has them."""

    function: str | None = None
    goal: int | None = None
    imports: frozenset[str] = frozenset()
    """The names of the modules that it imports, and of what it takes from them."""
    typed: frozenset[str] = frozenset()
    """Variables that are typed in, in a program that could have worked them out."""


def outline(path: Path, function: str) -> Outline:
    """The `function` of that name comes first, and then any likely one."""
    try:
        tree = ast.parse(path.read_bytes())
    except (OSError, SyntaxError, ValueError, RecursionError, MemoryError):
        return Outline(function)  # Loading it will say what is wrong.
    goal, named, takes_a_goal, likely, typed = None, False, False, [], set()
    for node in tree.body:
        if isinstance(node, ast.FunctionDef):
            named |= node.name == function
            if len(node.args.args) >= 3 and _POLICY.search(node.name):
                likely.append(node.name)
                takes_a_goal |= any(a.arg == "goal" for a in node.args.args[3:])
        elif isinstance(node, ast.ImportFrom):
            named |= any((alias.asname or alias.name) == function for alias in node.names)
        elif isinstance(node, ast.Assign | ast.AnnAssign) and node.value:
            target = node.targets[0] if isinstance(node, ast.Assign) else node.target
            for name, value in _assigned(target, node.value):
                named |= name == function and isinstance(
                    value, ast.Lambda | ast.Name | ast.Attribute
                )
                numbers = [n.value for n in ast.walk(value) if isinstance(n, ast.Constant)]
                if name.lower() == "goal" and isinstance(value, ast.Constant):
                    goal = value.value if type(value.value) is int else None
                if len(numbers) > 3 and not any(isinstance(n, _WORK) for n in ast.walk(value)):
                    typed.add(name)
    nodes = list(ast.walk(tree))
    modules = [getattr(n, "module", None) or "" for n in nodes if isinstance(n, ast.ImportFrom)]
    modules += [f"{n.name}.{n.asname}" for n in nodes if isinstance(n, ast.alias)]
    return Outline(
        function if named else likely[0] if len(likely) == 1 else None,
        None if takes_a_goal else goal,
        frozenset(part for module in modules for part in module.split(".")),
        frozenset(typed if any(isinstance(node, _WORK) for node in nodes) else ()),
    )


def _assigned(target: ast.expr, value: ast.expr) -> list[tuple[str, ast.expr]]:
    if isinstance(target, ast.Tuple) and isinstance(value, ast.Tuple):
        return [
            pair
            for parts in zip(target.elts, value.elts, strict=False)
            for pair in _assigned(*parts)
        ]
    return [(target.id, value)] if isinstance(target, ast.Name) else []
