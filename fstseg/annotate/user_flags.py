# cython: language_level=3, infer_types=True
# mypy: disable-error-code="attr-defined, has-type, index, type-arg, valid-type"
"""Which entries of a large dictionary tell the taggers nothing new.

People load jieba's whole dictionary, whose flags are often wrong. The taggers know those flags, and
have learned how far to trust them. So an entry that only repeats one of jieba's joins its
word, but decides no name and no part of speech.
"""

import cython
from cython.cimports.fstseg.annotate.profiles import Profiler
from cython.cimports.fstseg.annotate.word_classes import classes_of

from fstseg.annotate.word_classes import FIELDS, flag_class

FLAG_SHIFT = cython.declare(cython.int, FIELDS["flag"][0])  # It is the highest field.


def is_weighed(profiler: Profiler, word: str, tag: str | None) -> bool:
    """Whether jieba's dictionary has the word, and with this flag if there is one."""
    flag = classes_of(profiler.classes, profiler.key_of(word, 0, len(word))) >> FLAG_SHIFT
    if tag is None:
        return flag != 0
    return tag.islower() and len(tag) <= 4 and flag == flag_class(tag)
