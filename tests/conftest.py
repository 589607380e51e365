import doctest
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

ROOT = Path(__file__).parents[1]

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def examples_pass(text, **names):
    """Whether a piece of the manual has examples, and all of them print what it shows."""
    examples = doctest.DocTestParser().get_doctest(text, names, "the manual", None, 0)
    failed, attempted = doctest.DocTestRunner().run(examples)
    return not failed and attempted == text.count(">>> ") > 0


@pytest.fixture(scope="session")
def segmenter():
    """The default model. Shared, so a test that adds words makes its own."""
    import fstseg

    return fstseg.Segmenter()


@pytest.fixture(scope="session")
def run():
    """Run `fstseg ARGS` in a new process, with `stdin` as text or bytes."""

    def run(*args, stdin="", status=0):
        data = stdin.encode() if isinstance(stdin, str) else stdin
        command = [sys.executable, "-m", "fstseg", *map(str, args)]
        done = subprocess.run(command, input=data, capture_output=True, cwd=ROOT, check=False)
        assert done.returncode == status, done.stderr.decode()
        return (done.stderr if status else done.stdout).decode()

    return run
