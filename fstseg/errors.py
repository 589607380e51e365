"""The errors that a user can put right. The command line prints each as one line."""

from os import PathLike

StrPath = str | PathLike[str]


class FstsegError(ValueError):
    """Bad input or a bad setting. The message names the cause and the remedy."""


class InputError(FstsegError):
    """A mistake in a file, at a line if one is to blame."""

    def __init__(self, path: StrPath, line: int | None, problem: str) -> None:
        super().__init__(path, line, problem)
        self.path, self.line, self.problem = path, line, problem

    def __str__(self) -> str:
        place = self.path if self.line is None else f"{self.path}:{self.line}"
        return f"{place}: {self.problem}"


class InputWarning(UserWarning):
    """A part of a file that was read in the safest way, which may not be the one meant."""


class ModelError(InputError):
    """A model file that is foreign, damaged or too new."""

    def __init__(self, path: StrPath, problem: str) -> None:
        super().__init__(path, None, problem)
        self.args = (path, problem)
