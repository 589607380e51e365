"""The articles of a law, each as one token with its number: 第二百六十四条 is 264."""

from fstseg.fst.grammar import Class, delete

from ..factoids._numerals import cardinal, digits, operand


def grammar() -> Class:
    """What the pattern writes is the value, so it deletes all but the number."""
    number = cardinal() | operand(digits())
    return Class(delete("第") + number + delete("条"), priority=4, weight=10)
