"""Packages meet at their exports. import-linter holds the layers, and forbids circles."""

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
