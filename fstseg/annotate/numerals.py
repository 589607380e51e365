"""Read a number, exactly, from folded Arabic, Chinese or financial numerals, or a mix of them."""

import re
from fractions import Fraction

# One spelling for each numeral.
_EVERYDAY = str.maketrans(
    dict(zip("〇○壹贰两叁参肆伍陆柒捌玖拾佰仟", "零零一二二三三四五六七八九十百千", strict=True))
    | {"廿": "二十", "卅": "三十"}
)
_FIGURES = str.maketrans("零一二三四五六七八九", "0123456789")
_PLACES = {"亿": 10**8, "万": 10**4, "千": 1000, "百": 100, "十": 10}

NUMERALS = "".join(map(chr, [*_EVERYDAY, *_FIGURES])) + "".join(_PLACES) + "0123456789"

_WRITTEN = re.compile(r"(\d{1,3}(,\d{3})+|\d+)(\.\d+)?(e[-+]?\d{1,3})?")
_DECIMAL = re.compile(r"(.+)[点.·]([\d零一二三四五六七八九]+)([十百千万亿]*)")


def read_number(text: str) -> Fraction:
    """47,065; 3.5亿; 三点一四; 两万五; 二〇三一. Raises ValueError for all else, such as 七八十."""
    text = text.translate(_EVERYDAY)
    if _WRITTEN.fullmatch(text):
        return Fraction(text.replace(",", ""))
    if decimal := _DECIMAL.fullmatch(text):
        whole, decimals, scale = decimal.groups()
        fraction = Fraction(read_digits(decimals), 10 ** len(decimals))
        return (_by_place(whole) + fraction) * _by_place(scale or "1")
    if len(text) > 2 and not set(text) & set(_PLACES):  # Two digits are a guess: 七八.
        return Fraction(read_digits(text))
    return Fraction(_by_place(text))


def read_digits(text: str) -> int:
    """Digits named one by one: 九八 is 98."""
    figures = text.translate(_EVERYDAY).translate(_FIGURES)
    if not figures.isdecimal():
        raise ValueError(f"{text!r} is not a number")
    return int(figures)


def _by_place(text: str) -> int:
    """Split at the largest place: what precedes it multiplies it, and what follows is added."""
    for name, place in _PLACES.items():
        before, found, after = text.rpartition(name)
        if found:
            rest = _by_place(after) if after else 0
            if len(after) == 1 and after not in _PLACES:  # 两万五 is short for 两万五千.
                rest *= place // 10
            factor = _by_place(before) if before else 1
            if rest >= place or place <= min(factor, 1000):
                raise ValueError(f"the places of {text!r} are out of order")
            return factor * place + rest
    digit = text.removeprefix("零") or text
    return read_digits(digit) if len(digit) == 1 else int(digit.replace(",", ""))
