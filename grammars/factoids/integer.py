"""Whole numbers, exact or not. Bare 百, 千, 万, 千万 and 万一 are ordinary words."""

from pathlib import Path

from fstseg.fst.grammar import (
    Class,
    Fst,
    doubtful,
    excluding,
    limited_to,
    listed,
    literal,
    one_of,
    repeat,
    valueless,
)

from ._fragments import entire
from ._neighbours import before, chinese_word, not_before, words
from ._numerals import (
    FINANCIAL,
    NUMERALS,
    ONES,
    ZEROS,
    approximate,
    between,
    cardinal,
    digit_names,
    digits,
    financial,
    operand,
    signed,
    spoken_between,
    typed_digit_names,
    whole,
)


def grammar() -> Class:
    """47,065; 350万; 四万七千零六十五; 二〇三一; 十多; 数百万."""
    # The hyphen of 1880年-1885 or 8:00-09:30 is a dash, and 3胜2负1平 has no minus one.
    not_negative = literal("-") + (between(1001, 2199) | "0" + digits(0)) | "负" + digits()
    not_negative |= "-" + cardinal()  # Nor is there a minus sign in 第一章-三国.
    numbers = excluding(signed(whole() | financial()), not_negative)

    short = one_of("零十" + ONES + FINANCIAL)
    congress = spoken_between(11, 30)  # 十五大, 十二五.
    generation = digits(1, 1) + one_of("05")  # 80后.
    label = "0" + digits(2)  # 007, 0755.
    counted = (
        excluding(numbers, short, congress, generation, label)
        | in_use(limited_to(numbers, short))
        | limited_to(numbers, congress) + not_before(words("大 五 中全会"))
        | limited_to(numbers, generation) + doubtful(before("后"))
        | valueless(label)
    )
    return Class(entire(counted | approximate() | digit_by_digit()))


def measures() -> Fst:
    return listed(Path(__file__).with_name("measures.tsv"))


def in_use(numeral: Fst) -> Fst:
    """One character is a number only where it counts, and not in 三通, 四大 or 一国两制.

    Before a word, 一 is mostly "a" or "once": 哼了一声, 一看.
    """
    joining = words("的 和 与 或 或者 及 是 等于 加 减 乘 除 乘以 除以 了 以上 以下 以内 左右")
    counts = before(measures() | joining) | not_before(chinese_word())
    return excluding(numeral, "一") + counts | limited_to(numeral, "一") + not_before(
        chinese_word()
    )


def digit_by_digit() -> Fst:
    """二〇三一, 一五三人. With no zero and no measure it may be a name, such as 九一八."""
    names = digit_names(3) | limited_to(typed_digit_names(3, 6), rest() + "0" + rest())
    names = operand(excluding(names, "三三五五", "七七八八", "三六九", "一五一"))
    with_zero = one_of(ONES) + rest() + one_of(ZEROS + "0") + rest()
    others = excluding(names, with_zero) + doubtful(not_before(measures()))
    return limited_to(names, with_zero) | others


def rest() -> Fst:
    return repeat(one_of(NUMERALS), 0)
