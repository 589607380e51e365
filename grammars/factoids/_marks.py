"""How the pieces of a factoid meet. Many writers put spaces around digits: 2024 年, 5 kg."""

from fstseg.fst.grammar import ANY_SPACE, CUT, PART, Fst, Pattern, any_of, costing, optional

SPACE = CUT + ANY_SPACE + CUT


def apart() -> Fst:
    """Between two tokens: 5 公斤."""
    return any_of(CUT, SPACE)


def together() -> Fst:
    """Between two parts of a token, unless the writer put a space there: 2024年."""
    return any_of(PART, SPACE)


def gap() -> Fst:
    """In a condition: the space that may lie between a match and its neighbour."""
    return optional(ANY_SPACE)


def rarely_alone(pattern: Pattern) -> Fst:
    """A token of a longer match that is usually something else alone: the 30分 of 8时30分.

    It has to be a match, or the lattice would not hold it. It gets odds of about one to seven,
    and a class of higher priority names it when it does stand alone.
    """
    return costing(pattern, 2)
