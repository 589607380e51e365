"""Scores and ratios. 21:19 could be either a score or a time, and is taken for a time."""

from fstseg.fst.grammar import CUT, PART, Class, any_of, excluding, one_of, optional, spelling

from ._marks import apart
from ._numerals import between, digits, spoken_between

HIGHEST = 150  # Of a score with a dash: enough for basketball.


def grammar() -> Class:
    """3:2, 三比零, 2-1, 98分."""
    colon, side = one_of(":：∶"), between(0, 199)
    written = excluding(side + PART + colon + PART + side, between(0, 24) + colon + between(10, 59))
    either = digits(1, 3) | spoken_between(1, 99) | "零"
    spoken = either + apart() + "比" + apart() + either
    # A range counts upwards, so 2-1, 112-108 and 0-0 are not ranges.
    wins = any_of(*(f"{a}{CUT}-{CUT}{b}" for a in range(HIGHEST + 1) for b in range(a + 1)))
    # Lower numbers make adverbs: 十分 "very", 十二分 "utterly".
    points = (digits(1, 3) + optional("." + digits(1, 3)) | spoken_between(13, 99)) + apart() + "分"
    return Class(spelling(written | spoken | wins | points), priority=3)
