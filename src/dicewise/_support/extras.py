"""Optional dependencies, and what to tell someone who lacks one."""

import platform
from importlib.util import find_spec

from dicewise._support.errors import MissingExtraError


def require_extra(extra: str, *modules: str) -> None:
    """Refuse, with the install command, unless each top-level module can be imported."""
    for module in modules:
        if find_spec(module) is not None:
            continue
        if where := _lacks_a_build(module):
            raise MissingExtraError(
                f"This needs {module}, which the {extra} extra leaves out because it has no build "
                f"for {where}. Use another Python or machine, or install it yourself."
            )
        raise MissingExtraError(
            f"This needs the {extra} extra ({module} is not installed). "
            f'In your clone of dicewise, run: pip install ".[{extra}]"'
        )


def _lacks_a_build(module: str) -> str | None:
    """These mirror the markers in pyproject.toml, and a test holds them to it."""
    system, machine = platform.system(), platform.machine()
    python = platform.python_version_tuple()[:2]
    gaps = {
        f"Python {'.'.join(python)}": (int(python[1]) >= 15, ("pettingzoo", "pyspiel")),
        "an Intel Mac": ((system, machine) == ("Darwin", "x86_64"), ("pyspiel", "jax", "optax")),
        "Linux on ARM": (machine == "aarch64", ("soar_sml",)),
        "Windows on ARM": (machine == "ARM64", ("soar_sml", "pyspiel", "jax", "optax")),
    }
    return next((name for name, (here, lacks) in gaps.items() if here and module in lacks), None)
