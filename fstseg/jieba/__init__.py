"""jieba's interface over fstseg's model: `import fstseg.jieba as jieba`.

>>> import fstseg.jieba as jieba
>>> jieba.lcut("我们在北京学习中文。")
['我们', '在', '北京', '学习', '中文', '。']
"""

import importlib
import logging

from fstseg import parallel
from fstseg.jieba.tokenizer import Tokenizer, strdecode

__version__ = "0.42.1"  # That of the jieba whose interface this is.
DEFAULT_DICT = None
DEFAULT_DICT_NAME = "dict.txt"  # There is no such file. Sphinx loads it only if there is one.

default_logger = logging.getLogger(__name__)
dt = Tokenizer()

add_word = dt.add_word
cut = dt.cut
cut_for_search = dt.cut_for_search
del_word = dt.del_word
get_dict_file = dt.get_dict_file
initialize = dt.initialize
lcut = dt.lcut
lcut_for_search = dt.lcut_for_search
load_userdict = dt.load_userdict
set_dictionary = dt.set_dictionary
suggest_freq = dt.suggest_freq
tokenize = dt.tokenize
user_word_tag_tab = dt.user_word_tag_tab

__all__ = [
    "DEFAULT_DICT",
    "DEFAULT_DICT_NAME",
    "Tokenizer",
    "add_word",
    "cut",
    "cut_for_search",
    "del_word",
    "disable_parallel",
    "dt",
    "enable_paddle",
    "enable_parallel",
    "get_FREQ",
    "get_dict_file",
    "initialize",
    "install",
    "lcut",
    "lcut_for_search",
    "load_userdict",
    "setLogLevel",
    "set_dictionary",
    "strdecode",
    "suggest_freq",
    "tokenize",
    "user_word_tag_tab",
]


def install() -> None:
    """From now on, `import jieba` gives this module. Call it before a library imports jieba."""
    from fstseg.jieba import aliases

    aliases.install()


def get_FREQ(k: str, d: int | None = None) -> int | None:
    return dt.FREQ.get(k, d)


def enable_parallel(processnum: int | None = None) -> None:
    """Cut long texts on so many threads: by default, one for each core."""
    dt.jobs = max(processnum or parallel.cores(), 1)


def disable_parallel() -> None:
    dt.jobs = 1


def enable_paddle() -> None:
    """There is only one model, so this does nothing."""


def setLogLevel(log_level: int | str) -> None:
    """Programs call this to quieten jieba. fstseg logs nothing at any level."""
    default_logger.setLevel(log_level)


def __getattr__(name: str) -> object:
    if name in ("analyse", "posseg"):
        return importlib.import_module(f"{__name__}.{name}")
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
