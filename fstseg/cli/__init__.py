"""The command line. Each module here that defines `command` is the command of that name."""

import io
import os
import pkgutil
import signal
import sys
import warnings
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

import click

from fstseg import __version__
from fstseg.errors import FstsegError, InputWarning
from fstseg.files import guard

_EXTRAS = dict.fromkeys(["pynini", "pywrapfst", "_pynini", "_pywrapfst"], "fst")
_EXTRAS["matplotlib"] = "report"
_SIGNALLED = 128  # A shell reports a signal as this plus its number.
_INTERRUPTED, _PIPE_CLOSED = _SIGNALLED + 2, _SIGNALLED + 13
_ENDING_SIGNALS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]


class _LazyGroup(click.Group):
    """Imports only the command that runs, so that none waits for another's dependencies."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [name for name in _modules() if self.get_command(ctx, name)]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _modules():
            return None
        return getattr(import_module(f"{__name__}.{cmd_name}"), "command", None)

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        """Refuses a second file for an option that takes one, since click would drop the first."""
        name, command, rest = super().resolve_command(ctx, args)
        if command is not None:
            trial = click.Context(command, ctx, name, resilient_parsing=True)
            *_, given = command.make_parser(trial).parse_args([*rest])
            for option in given:
                is_name = option.type is click.STRING or isinstance(option.type, click.Path)
                if is_name and not option.multiple and given.count(option) > 1:
                    raise click.UsageError(f"{option.opts[-1]} may be given only once.", trial)
        return name, command, rest


def _modules() -> list[str]:
    return [module.name for module in pkgutil.iter_modules(__path__)]


@click.group(cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, message="fstseg %(version)s")
def group() -> None:
    """Segment Chinese text into words, or into weighted lattices of words.

    \b
    Examples:
      echo 他说的确实在理 | fstseg segment
      fstseg lattice news.txt --format moses -o news.plf
      fstseg train corpus.txt -o my.fstseg
      fstseg score gold.txt predicted.txt
    """


def main(args: Sequence[str] | None = None) -> NoReturn:
    """Run a command. A fault that the user can put right ends it with one line on stderr."""
    # A stream that the caller closed is None. One that is open the wrong way fails as files do.
    sys.stdin = sys.stdin or os.fdopen(os.open(os.devnull, os.O_WRONLY))
    sys.stdout = sys.stdout or os.fdopen(os.open(os.devnull, os.O_RDONLY), "w")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", newline="\n")
    # These signals would end the process without cleaning up. Under nohup, SIGHUP stays ignored.
    caught = [number for number in _ENDING_SIGNALS if signal.getsignal(number) == signal.SIG_DFL]
    for number in caught:
        signal.signal(number, lambda number, _: sys.exit(_SIGNALLED + number))
    try:
        with guard.watching():
            sys.exit(_run(list(sys.argv[1:] if args is None else args)))
    finally:
        for number in caught:
            signal.signal(number, signal.SIG_DFL)


def _run(args: list[str]) -> int:
    try:
        with warnings.catch_warnings(), group.make_context("fstseg", args) as context:
            warnings.simplefilter("default", InputWarning)
            warnings.showwarning = lambda message, *_: click.echo(f"fstseg: {message}", err=True)
            group.invoke(context)
        sys.stdout.flush()
    except click.exceptions.Exit as request:
        return request.exit_code
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        return error.exit_code
    except click.UsageError as error:
        command = error.ctx.command_path if error.ctx else "fstseg"
        message = " ".join(error.format_message().split())
        return _fail(f"{message} (see `{command} --help`)", error.exit_code)
    except click.ClickException as error:
        return _fail(error.format_message(), error.exit_code)
    except FstsegError as error:
        return _fail(str(error))
    except (KeyboardInterrupt, click.Abort):
        return _INTERRUPTED
    except BrokenPipeError:
        _settle_output()
        return _PIPE_CLOSED
    except OSError as error:
        place = "" if error.filename is None else f"{error.filename or repr('')}: "
        return _fail(f"{place}{error.strerror or error}")
    except MemoryError:
        return _fail("out of memory; split the input, or free some memory")
    except ModuleNotFoundError as error:
        return _fail(_how_to_install(error))
    return 0


def _how_to_install(error: ModuleNotFoundError) -> str:
    package = (error.name or "").partition(".")[0]
    if package in ("", "fstseg"):
        return str(error)
    requirement = f"'fstseg[{_EXTRAS[package]}]'" if package in _EXTRAS else package
    return f"this needs {package}, which is not installed: pip install {requirement}"


def _fail(message: str, status: int = 1) -> int:
    _settle_output()
    click.echo(f"fstseg: {' '.join(message.splitlines())}", err=True)
    return status


def _settle_output() -> None:
    """Write what is pending, or drop it so that Python does not fail on it again at exit."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
