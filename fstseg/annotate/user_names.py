# cython: language_level=3, infer_types=True
# mypy: disable-error-code="attr-defined, has-type, index, type-arg, valid-type"
"""The last stage of annotation: the names that a user's tags give."""

import cython
from cython.cimports.fstseg.annotate.annotations import Annotations, Stage
from cython.cimports.fstseg.model.layout import ORGANIZATION_KIND, PERSON_KIND, USER_KIND
from cython.cimports.fstseg.model.lookup import is_common


@cython.final
@cython.cclass
class UserNames(Stage):
    """A word with a name's tag is that name, and a word with another tag is no name.

    Neither holds inside a longer name or match, nor for a common word: dictionaries tag those by
    a rare use (东西 ns), so there the tag was only evidence for the earlier stages.
    """

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def annotate(self, annotations: Annotations) -> cython.int:
        size = annotations.path.size
        for i in range(size):
            own = annotations.of + i
            if not own.tagged_kind or own.continues or (i + 1 < size and own[1].continues):
                continue
            is_name: cython.bint = PERSON_KIND <= own.kind <= ORGANIZATION_KIND
            is_sure: cython.bint = not is_common(annotations.path.window.tables, own.label)
            if is_name and is_sure if own.tagged_kind == USER_KIND else is_name or is_sure:
                own.kind = own.tagged_kind
        return 0
