"""Discounts. The value is the share of the price that is paid: 八五折 is 0.85."""

from fstseg.fst.grammar import Class, delete, excluding, insert, limited_to, optional

from ._fragments import entire
from ._marks import together
from ._neighbours import after, not_before, rest_of_word, words
from ._numerals import between, digit, digits, two


def grammar() -> Class:
    """七折, 八五折, 7.5折, 88折."""
    figure = between(1, 9)
    written = figure + optional(figure | delete(".") + digits(1, 2)) | "0" + delete(".") + figure
    spoken = digit() + optional(optional(delete("点")) + digit()) | two()
    folds = words("交叉 页 叠 伞 戏") + rest_of_word()
    discount = insert("0.") + (written | spoken) + together() + delete("折") + not_before(folds)
    discount = excluding(discount, "一折") | after("打") + limited_to(discount, "一折")  # "A fold".
    return Class(entire(discount), priority=2)
