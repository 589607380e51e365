"""Make `jieba` and its modules other names for ours."""

import importlib
import importlib.util
import sys
from collections.abc import Sequence
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType


class AliasFinder(MetaPathFinder, Loader):
    """Without it, Python would run each of our modules again under its second name."""

    def find_spec(
        self, fullname: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        is_ours = fullname.startswith("jieba.") and importlib.util.find_spec(f"fstseg.{fullname}")
        return ModuleSpec(fullname, self) if is_ours else None

    def exec_module(self, module: ModuleType) -> None:
        alias(module.__name__)


def alias(name: str) -> None:
    """The modules that it has loaded get their names too, lest Python bind them to it again."""
    importlib.import_module(f"fstseg.{name}")
    for own, module in list(sys.modules.items()):
        if f"{own}.".startswith(f"fstseg.{name}."):
            sys.modules[own.removeprefix("fstseg.")] = module


def install() -> None:
    for name in [name for name in sys.modules if name.partition(".")[0] == "jieba"]:
        del sys.modules[name]
    if not any(isinstance(finder, AliasFinder) for finder in sys.meta_path):
        sys.meta_path.insert(0, AliasFinder())
    alias("jieba")
