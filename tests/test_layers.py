"""Imports run one way."""

import graphlib
import re

import pytest

from conftest import ROOT

# A package may import from those on earlier lines.
LAYERS = [
    {"errors", "parallel", "progress"},
    {"text"},
    {"files"},
    {"model"},
    {"decode"},
    {"user", "lattice"},
    {"standard"},
    {"annotate"},
    {"terms"},
    {"pipeline"},
    {"fst"},
    {"segmenter"},
    {"evaluate", "jieba", "adapters", "records"},
    {"train"},
    {"cli"},
    {"__init__", "__main__"},
]
DEPTH = {name: depth for depth, names in enumerate(LAYERS) for name in names}
IMPORT = re.compile(
    r"^ *(?:from|c?import) (?:cython\.cimports\.)?([\w.]+)(?: c?import (\([^)]*\)|.*))?", re.M
)


def sources(folder):
    return [
        path for path in sorted((ROOT / folder).rglob("*.p*")) if path.suffix in (".py", ".pxd")
    ]


def module_of(path):
    return ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")


def imports_in(path):
    """The modules that a file imports, at any depth of its code. A docstring's do not count."""
    for package, names in IMPORT.findall(re.sub(r'(?s)""".*?"""', "", path.read_text("utf-8"))):
        for name in re.findall(r"\w+", names) or [""]:
            if name != "__version__":
                yield f"{package}.{name}" if f"{package}.{name}" in MODULES else package


def home(module):
    return f"{module}.__init__".split(".")[1]


MODULES = {module_of(path) for path in sources("fstseg")}
IMPORTS = {(module_of(path), name) for path in sources("fstseg") for name in imports_in(path)}
OWN = {(module, name) for module, name in IMPORTS if name in MODULES - {module}}


def test_no_package_imports_from_its_own_layer_or_a_later_one():
    crossing = {(home(module), home(name)) for module, name in OWN}
    assert not {(a, b) for a, b in crossing if a != b and DEPTH[b] >= DEPTH[a]}


def test_no_modules_import_each_other_in_a_cycle():
    sorter = graphlib.TopologicalSorter()
    for module, name in OWN:
        sorter.add(module, name)
    assert len(list(sorter.static_order())) > 100  # A cycle raises, and names its modules.


@pytest.mark.parametrize("package", ["pynini", "pywrapfst"])
def test_only_the_fst_package_imports_openfst(package):
    assert {home(module) for module, name in IMPORTS if name.split(".")[0] == package} == {"fst"}


def test_the_recipe_imports_no_benchmark():
    imported = {name.split(".")[0] for path in sources("recipe") for name in imports_in(path)}
    assert "fstseg" in imported and "benchmarks" not in imported
