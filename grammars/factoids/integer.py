"""Whole numbers, exact or not. Bare 百, 千, 万, 千万 and 万一 are ordinary words."""

from pathlib import Path

from fstseg.fst.grammar import (
    Class,
    Fst,
    doubtful,
    excluding,
    followed_by,
    limited_to,
    listed,
    literal,
    not_preceded_by,
    one_of,
    optional,
    preceded_by,
    repeat,
    valueless,
)

from ._fragments import entire
from ._neighbours import after, before, chinese_word, not_before, rest_of_word, words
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

    small = one_of("零" + FINANCIAL) | spoken_between(1, 30)
    in_names = "-" + digits() | one_of("百千万") + one_of("万亿")  # 氧-18, 金百万.
    short_year = digits(2, 2)  # 80后, 99版.
    local_number = digits(7, 8)
    dialled = after(words("电话 热线 传真 手机 号码 qq") + optional(one_of("是为:：")))
    label = "0" + digits()  # 007, 0755.
    counted = (
        excluding(numbers, small, in_names, short_year, local_number, label)
        | in_use(limited_to(numbers, small))
        | doubtful(after_noun()) + limited_to(numbers, in_names) + doubtful(followed_by("-"))
        | limited_to(numbers, short_year) + doubtful(before(words("后 版 款")))
        | doubtful(dialled) + limited_to(numbers, local_number)
        | valueless(label)
    )
    return Class(entire(counted | approximate() | digit_by_digit()))


def after_noun() -> Fst:
    """After any word but those that lead to a number, a numeral may be part of a name."""
    leading = one_of("为是于到至了得回成有约达或和加减乘除值在从用即近逾超过破前后之的年")
    return preceded_by(chinese_word()) + not_preceded_by(rest_of_word() + leading)


def in_use(numeral: Fst) -> Fst:
    """A small numeral is a number only where it counts, and not in 三通, 十五大 or 独一无二.

    Before a word, 一 is mostly "a" or "once": 哼了一声, 一看. So is 壹, in some text.
    """
    measures = listed(Path(__file__).with_name("measures.tsv"))
    joining = words("的 和 与 或 或者 及 是 等于 加 减 乘 除 乘以 除以 了 以上 以下 以内 左右")
    others = excluding(numeral, one_of("一" + FINANCIAL))
    uncounted = others + before(joining) | numeral + not_before(chinese_word())
    heading = numeral + before(one_of(":："))  # 方法二：
    return (
        others + before(measures)
        | doubtful(after_noun()) + uncounted + not_before(one_of(":："))
        | heading
    )


def digit_by_digit() -> Fst:
    """二〇三一, 一五三人. With no zero it is mostly a name or a list: 九一八, 二四五项."""
    names = digit_names(3) | limited_to(typed_digit_names(3, 6), rest() + "0" + rest())
    names = operand(excluding(names, "三三五五", "七七八八", "三六九", "一五一"))
    with_zero = one_of(ONES) + rest() + one_of(ZEROS + "0") + rest()
    others = excluding(names, with_zero) + doubtful(not_before(words("人 名 位")))
    return limited_to(names, with_zero) | others


def rest() -> Fst:
    return repeat(one_of(NUMERALS), 0)
