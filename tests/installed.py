"""Check an installed fstseg, away from any checkout: python tests/installed.py

cibuildwheel runs this on each wheel. It needs nothing but the package and its dependencies.
`make lowest` runs it with --checkout, on the lowest versions of those that pyproject.toml allows.
"""

import importlib.metadata
import json
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

import fstseg


def run(*args, stdin="", encoding="utf-8"):
    program = Path(sysconfig.get_path("scripts"), "fstseg")
    return subprocess.check_output([program, *args], input=stdin.encode(encoding)).decode()


def main():
    package = Path(fstseg.__file__).parent
    if "--checkout" not in sys.argv:
        assert (package / "default.fstseg").exists() and (package / "py.typed").exists()
        assert "icu.txt" in {file.name for file in importlib.metadata.files("fstseg")}

    text, words = "我们在北京学习中文。", "我们 在 北京 学习 中文 。"
    assert fstseg.cut(text) == words.split()
    assert run("segment", stdin=text) == f"{words}\n"
    assert run("segment", stdin=text, encoding="gbk") == f"{words}\n"
    assert json.loads(run("lattice", "--format", "jsonl", stdin=text))["text"] == text

    own = "我们在 北京 学习中文 。"  # A standard that the default model does not follow.
    with tempfile.TemporaryDirectory() as folder:
        gold, model, rules = (Path(folder, name) for name in ("gold.txt", "model", "own.rules"))
        gold.write_text(f"{own}\n我们在 上海 学习中文 。\n他们 喜欢 北京 。\n" * 20, "utf-8")
        run("train", gold, "-o", model)
        assert run("segment", "--model", model, stdin=text) == f"{own}\n"
        assert run("discover", gold).startswith("# word")
        assert json.loads(run("score", gold, gold, "--json"))["f1"] == 1
        run("adapt", gold, "-o", rules)
        assert run("segment", "--standard", rules, stdin=text) == f"{own}\n"
        run("init", Path(folder, "mine"))
        assert Path(folder, "mine/grammars/names/lists/surnames.tsv").exists()
    assert (package / "fst/templates/segment.sh").exists()
    print(f"{package} segments, trains and adapts.")


if __name__ == "__main__":
    main()
