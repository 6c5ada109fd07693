import platform
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from dicewise import MissingExtraError
from dicewise._support import extras as _extras

PROJECT = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text())["project"]
MODULES = {"open-spiel": "pyspiel", "soar-sml": "soar_sml"}


# What has no build on each, by the package index.
@pytest.mark.parametrize(
    ("python", "system", "machine", "lacking"),
    [
        ("3.11", "Linux", "x86_64", set()),
        ("3.14", "Darwin", "arm64", set()),
        ("3.15", "Linux", "x86_64", {"pettingzoo", "pyspiel"}),
        ("3.13", "Darwin", "x86_64", {"pyspiel", "jax", "optax"}),
        ("3.13", "Linux", "aarch64", {"soar_sml"}),
        ("3.13", "Windows", "ARM64", {"soar_sml", "pyspiel", "jax", "optax"}),
    ],
)
def test_what_has_no_build_is_left_out_and_explained(monkeypatch, python, system, machine, lacking):
    monkeypatch.setattr(_extras, "find_spec", lambda module: None)
    monkeypatch.setattr(platform, "system", lambda: system)
    monkeypatch.setattr(platform, "machine", lambda: machine)
    monkeypatch.setattr(platform, "python_version_tuple", lambda: (*python.split("."), "0"))
    here = {"python_version": python, "sys_platform": system.lower(), "platform_machine": machine}
    for extra, requirements in PROJECT["optional-dependencies"].items():
        for needed in map(Requirement, requirements):
            module = MODULES.get(needed.name, needed.name)
            assert (needed.marker is None or needed.marker.evaluate(here)) == (
                module not in lacking
            )
            advice = "no build" if module in lacking else rf'pip install "\.\[{extra}\]"'
            with pytest.raises(MissingExtraError, match=advice):
                _extras.require_extra(extra, module)


def test_gymnasium_works_without_the_other_two_libraries():
    script = """
import sys
sys.modules.update(pettingzoo=None, pyspiel=None)
import gymnasium, dicewise.envs
print(gymnasium.make("dicewise/Pig-v0").reset(seed=1)[0].shape)
dicewise.envs.MichiganAEC
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stdout.startswith("(")
    assert "MissingExtraError: This needs" in done.stderr
