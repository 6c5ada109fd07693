"""Packages meet at their exports. import-linter holds the layers, and forbids circles."""

import ast
from importlib import import_module
from pathlib import Path

import grimp
import pytest

import dicewise

ROOT = Path(dicewise.__file__).parent
STUBS = [path.parent.relative_to(ROOT.parent) for path in sorted(ROOT.rglob("__init__.pyi"))]


def test_no_package_reaches_into_anothers_private_module():
    graph = grimp.build_graph("dicewise", cache_dir=None)
    reaching = [
        (importer, imported)
        for importer in graph.modules
        for imported in graph.find_modules_directly_imported_by(importer)
        if imported.split(".")[1:2] != importer.split(".")[1:2]
        and any(part.startswith("_") for part in imported.split(".")[2:])
    ]
    assert reaching == []


@pytest.mark.parametrize("package", [".".join(path.parts) for path in STUBS])
def test_every_export_loads(package):
    module = import_module(package)
    assert module.__all__
    assert [name for name in module.__all__ if not hasattr(module, name)] == []


@pytest.mark.parametrize("name", ["position", "compiled"])
def test_the_batch_engines_open_modules_export_just_what_other_packages_use(name):
    module = import_module(f"dicewise.michigan.batch.{name}")
    files = [*ROOT.rglob("*.py"), *(Path(__file__).parents[1] / "benchmarks").glob("*.py")]
    sources = [path.read_text() for path in files if path.parent != ROOT / "michigan" / "batch"]
    used = {
        alias.name
        for source in sources
        if module.__name__ in source
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.ImportFrom) and node.module == module.__name__
        for alias in node.names
    }
    assert used == set(module.__all__)
