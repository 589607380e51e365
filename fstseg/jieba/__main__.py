"""jieba's command line: python -m fstseg.jieba"""

import argparse
import os
import sys

from fstseg import __version__, jieba
from fstseg.errors import FstsegError
from fstseg.files import guard
from fstseg.files.lines import read_blocks
from fstseg.files.output import open_output

_PIPE_CLOSED, _INTERRUPTED = 141, 130  # As a shell reports those signals.


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="python -m fstseg.jieba", description="Cut text into words, with jieba's options."
    )
    add = parser.add_argument
    add("filename", nargs="?", default="-", help="the text; by default, standard input")
    add("-d", "--delimiter", nargs="?", const=" ", default=" / ", metavar="DELIM",
        help="put DELIM between words, or a space, in place of ' / '")  # fmt: skip
    add("-p", "--pos", nargs="?", const="_", metavar="DELIM",
        help="give each word its flag, after DELIM or '_'")  # fmt: skip
    add("-D", "--dict", help="read this dictionary first")
    add("-u", "--user-dict", help="read this user dictionary")
    add("-a", "--cut-all", action="store_true", help="give every listed word, unless with -p")
    add("-n", "--no-hmm", dest="hmm", action="store_false", help="guess no words")
    add("-q", "--quiet", action="store_true", help="do nothing: there are no messages")
    version = f"Jieba {jieba.__version__} (fstseg {__version__})"
    add("-V", "--version", action="version", version=version)
    return parser.parse_args()


def _run(given: argparse.Namespace) -> None:
    from fstseg.jieba import posseg

    def words(line: str) -> list[str]:
        if given.pos:
            return [given.pos.join(each) for each in posseg.lcut(line, given.hmm)]
        return jieba.lcut(line, given.cut_all, given.hmm)

    jieba.initialize(given.dict)
    if given.user_dict:
        jieba.load_userdict(given.user_dict)
    guard.note_input(given.filename)
    with open_output(None) as file:
        for block in read_blocks(given.filename, eager=not os.path.isfile(given.filename)):
            lines = (given.delimiter.join(words(line)) + "\n" for line in block.split("\n")[:-1])
            file.write("".join(lines).encode())
            file.flush()


def main() -> int | str:
    try:
        with guard.watching():
            _run(_arguments())
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _PIPE_CLOSED
    except KeyboardInterrupt:
        return _INTERRUPTED
    except (FstsegError, OSError) as error:
        return f"fstseg: {error}"
    return 0


if __name__ == "__main__":
    sys.exit(main())
