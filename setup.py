"""Compile the kernels, and pack the shipped models and their grammars into the wheel.

A kernel is a module of the package that opens with a `# cython:` line.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup
from setuptools.command.build import build
from setuptools.command.build_ext import build_ext

SCRATCH = ".build"  # build/ belongs to make.
CHECKED = bool(os.environ.get("FSTSEG_CHECKED"))
DIRECTIVES = {
    "boundscheck": CHECKED,
    "initializedcheck": CHECKED,
    "wraparound": False,
    "cdivision": True,
}
PACK = """
import sys
from pathlib import Path
sys.path.insert(0, sys.argv[1])
from fstseg.model.assembly import assemble, with_siblings
from fstseg.model.registry import file_name
from fstseg.model.model import Model, read_parts
parts = assemble(read_parts("models/default"), Path("grammars"))
for name, own in with_siblings(parts, Path("models")).items():
    Model.from_parts(own).save(Path(sys.argv[1], "fstseg", file_name(name)))
"""


class BuildKernels(build_ext):
    """Cython runs only here, so that making an sdist or reading the metadata is quick."""

    def run(self) -> None:
        if self.inplace:  # An editable install and make share their objects.
            self.build_temp = self.build_lib = os.path.join(SCRATCH, sys.implementation.cache_tag)
        translated = cythonize(
            self.extensions, build_dir=SCRATCH, quiet=True, compiler_directives=DIRECTIVES
        )
        for kernel, translation in zip(self.extensions, translated, strict=True):
            kernel.sources = translation.sources
        super().run()

    def build_extension(self, kernel: Extension) -> None:
        if self.compiler.compiler_type == "msvc":
            kernel.define_macros = [("__builtin_prefetch", "(void)")]
        else:  # No fused multiply-add, so that training is the same everywhere.
            kernel.extra_compile_args = ["-O3", "-fwrapv", "-ffp-contract=off"]
            kernel.extra_compile_args += [] if CHECKED else ["-g0"]
        super().build_extension(kernel)


class BuildWithModel(build):
    """Packing needs the kernels, so it imports the tree that has just been built."""

    def run(self) -> None:
        super().run()
        subprocess.run([sys.executable, "-B", "-c", PACK, self.build_lib], check=True)
        grammars = Path(self.build_lib, "fstseg", "grammars")  # For `fstseg init`.
        shutil.rmtree(grammars, ignore_errors=True)
        shutil.copytree("grammars", grammars, ignore=shutil.ignore_patterns("__pycache__"))


setup(
    ext_modules=[
        Extension(".".join(path.with_suffix("").parts), [path.as_posix()])
        for path in sorted(Path("fstseg").rglob("*.py"))
        if path.read_bytes().startswith(b"# cython:")
    ],
    cmdclass={"build": BuildWithModel, "build_ext": BuildKernels},
    options={"build": {"build_base": SCRATCH}, "build_ext": {"parallel": os.cpu_count()}},
)
