"""Numbers, in Arabic, Chinese and financial numerals. Each writes its value as arithmetic.

    digits, between, written     figures: 007; 1 to 12; 47,065
    digit_names, spoken_between  the same in Chinese: 二〇三一; 一 to 十二
    cardinal, financial          四万七千零六十五; 壹佰贰拾
    whole, approximate, decimal  what the classes of those kinds match, without a sign
    number, plain                any of the three; a smaller set for use in compounds
    minus, signed                a minus sign; a number with an optional sign

From `cardinal` down they write one operand, such as ((4)×10000+(7×1000+0+6×10+5)), so a class can
go on to multiply or divide it. Folding has made full-width digits ASCII, and 萬 and 兩 Simplified.
"""

from functools import cache

from fstseg.fst.grammar import (
    ANY_HAN,
    ANY_LETTER,
    ANY_SPACE,
    CUT,
    PART,
    Fst,
    Pattern,
    any_of,
    costing,
    delete,
    doubtful,
    excluding,
    followed_by,
    insert,
    limited_to,
    mapping,
    not_preceded_by,
    one_of,
    optional,
    repeat,
    respelled,
    rewrite,
    spelling,
    valueless,
)

from ._marks import SPACE, gap, together
from ._neighbours import chinese_word, rest_of_word

FIGURES = "0123456789"
ZEROS = "零〇○"
ONES = "一二三四五六七八九"
FINANCIAL = "壹贰叁肆伍陆柒捌玖"
POINTS = ".·"  # Newspapers set the decimal point in the middle of the line.
PLACES = {"十": 10, "百": 100, "千": 1000, "万": 10**4, "亿": 10**8, "兆": 10**12}
PLACES |= {"拾": 10, "佰": 100, "仟": 1000}
NUMERALS = FIGURES + ZEROS + ONES + "两廿卅" + "".join(PLACES)


def operand(pattern: Pattern) -> Fst:
    return insert("(") + pattern + insert(")")


def plus(pattern: Pattern) -> Fst:
    return insert("+") + pattern


def times(factor: float) -> Fst:
    return insert(f"×{factor}")


def over(divisor: int) -> Fst:
    return insert(f"÷{divisor}")


def place(names: str) -> Fst:
    """Any one of these places, as a multiplication."""
    return mapping({name: f"×{PLACES[name]}" for name in names})


def digits(least: int = 1, most: int | None = None) -> Fst:
    return repeat(one_of(FIGURES), least, most)


def between(low: int, high: int, width: int = 1) -> Fst:
    """The numbers from `low` to `high`, padded with zeros to `width`."""
    return any_of(*(str(n).zfill(width) for n in range(low, high + 1)))


def written() -> Fst:
    """47065, 47,065."""
    return (digits() | between(1, 999) + repeat(delete(",") + digits(3, 3))).optimize()


def digit(names: str = ONES) -> Fst:
    """The name of one digit, from one up."""
    return mapping({name: n for n, name in enumerate(names, 1)})


def digit_names(least: int = 1, most: int = 18) -> Fst:
    """Digits read one by one: 二〇三一. Any of them may start a match, so the length is bounded."""
    return repeat(digit() | rewrite(one_of(ZEROS), "0"), least, most)


def typed_digit_names(least: int, most: int) -> Fst:
    """The same, as typed by those who have no 〇: 二００一."""
    return digit() + repeat(digit_names(1, 1) | "0", least - 1, most - 1)


def spoken_between(low: int, high: int) -> Fst:
    """The Chinese numbers from `low` to `high`, which lie between 1 and 99."""
    tens = ["", "十", *(name + "十" for name in ONES[1:])]
    names = [ten + one for ten in tens for one in ["", *ONES]]
    return mapping({names[n]: n for n in range(low, high + 1)})


def two() -> Fst:
    return rewrite("两", "2")


def _last_digit(name: Fst, worth: int) -> Fst:
    """The 五 of 两万五, which is worth a tenth of the place before. But 两百一晚 is 200 a night."""
    one = limited_to(name, one_of("1一")) + doubtful(followed_by(chinese_word()))
    return costing(one | excluding(name, one_of("1一")), 0.5) + times(worth)


def _group(name: Fst, factor: Fst, places: tuple[str, str, str], figures: bool = False) -> Fst:
    """Below ten thousand, and with a place. A 零, or the 一 of 一十, may be left out.

    `factor` is a digit that may also be 两. With `figures`, the last places may be written so.
    """
    ten, hundred, thousand = map(place, places)
    zero = delete(one_of(ZEROS))
    spoken = excluding(name, digits())
    tens = (spoken | insert("1")) + ten + optional(plus(spoken))
    if places[0] == "十":
        tens |= mapping({"廿": 20, "卅": 30}) + optional(plus(spoken))
    if figures:
        tens |= between(10, 99) | between(1, 9) + place("十")
    below_100 = optional(zero) + tens | zero + name
    hundreds = factor + hundred + optional(plus(below_100 | _last_digit(name, 10)))
    rest = optional(zero) + hundreds | below_100 | _last_digit(name, 100)
    if figures:
        rest |= digits(3, 3)
    thousands = factor + thousand + optional(plus(rest))
    return (excluding(tens, digits()) | hundreds | thousands).optimize()


def _myriads(first: Fst, group: Fst, name: Fst) -> Fst:
    """Groups count 万, 亿 and 兆, from the largest down. `first` is the one that opens the number.

    A lone `name` of a digit is a group only after 零, or before a place.
    """
    zero = delete(one_of(ZEROS))
    units = plus(operand(optional(zero) + group | zero + name))
    count = plus(operand(optional(zero) + (group | name | two())))
    wan = place("万") + optional(units | plus(_last_digit(name, 1000)))
    # 一亿五千 may be short for 一亿五千万.
    short = doubtful(followed_by(repeat(one_of(NUMERALS.replace("零", "")))))
    yi = place("亿") + optional(count + wan | short + units | plus(_last_digit(name, 10**7)))
    # Alone, 兆 is a million in 100兆宽带. The 万 of 一万二千亿 is worth as much as a true 兆.
    zhao = (place("兆") | rewrite("万", f"×{10**12}")) + count + yi
    zhao |= place("万") + yi
    return operand(operand(first) + optional(wan | yi | zhao)).optimize()


@cache
def _spoken_group() -> Fst:
    return _group(digit(), digit() | two(), ("十", "百", "千"))


@cache
def cardinal() -> Fst:
    """四万七千零六十五, 两万五, 廿三, 百二十."""
    group = _spoken_group()
    everyday = excluding(_myriads(group | digit() | two(), group, digit()), "两")
    without_one = insert("100+") + delete("百") + excluding(spoken_between(20, 99), "八十")
    large = insert("1") + (place("百") + place("万") | place("百千万") + place("亿"))
    return (everyday | operand(without_one | large | rewrite("零", "0"))).optimize()


@cache
def financial() -> Fst:
    """壹佰贰拾. Alone, some of its numerals are other words."""
    name = digit(FINANCIAL) | rewrite("参", "3")  # Taiwan writes 參 for 叁.
    group = _group(name, name, ("拾", "佰百", "仟千"))
    numbers = _myriads(group | name, group, name)
    return excluding(numbers, one_of("参肆伍陆拾"))


def _marked(number: Fst) -> Fst:
    """With a mark, or a space, wherever figures and characters meet: 3|万|5|千, 1.5 亿."""
    figures = one_of(FIGURES) + repeat(one_of(FIGURES + ",.·"), 0)
    characters = repeat(one_of(NUMERALS.lstrip(FIGURES) + "点"))
    meet = delete(together())
    runs = optional(characters + meet) + figures + repeat(meet + characters + meet + figures, 0)
    return respelled(runs + optional(meet + characters), number)


def scale() -> Fst:
    """万, 千万, 万亿."""
    return optional(place("十百千")) + place("万亿") | place("万") + place("亿")


def _small_scale() -> Fst:
    """A bare 千 costs a little, so that 5千米 is five kilometres."""
    return costing(place("百千"), 0.2)


@cache
def whole() -> Fst:
    """47,065; 350万; 3千5; 4亿4,500万; 2兆5000亿; 四万七千."""
    name = digit() | between(1, 9)
    group = _group(name, digit() | two() | costing(between(1, 9), 0.2), ("十", "百", "千"), True)
    first = group | digit() | two() | written()
    figures = digits(2, 4) | between(1, 9) + delete(",") + digits(3, 3)
    mixed = excluding(_myriads(first, group | figures, name), between(1, 9) + "十")
    several = excluding(written(), digits(1, 1))
    mixed |= operand(several + (place("十百千") + place("万亿") | _small_scale()))
    # Spaces part thousands, but also numbers, unless a group opens with a zero: 12 000.
    grouped = between(1, 999) + repeat(delete(SPACE) + digits(3, 3))
    grouped = limited_to(grouped, _any_figures() + ANY_SPACE + "0" + _any_figures())
    by_digit = operand(typed_digit_names(3, 4) + PART + place("万亿"))
    return (_marked(mixed) | cardinal() | operand(grouped) | by_digit).optimize()


def _any_figures() -> Fst:
    return repeat(one_of(FIGURES + ANY_SPACE), 0)


def few() -> Fst:
    """几, or two neighbouring digits: 两三, 七八."""
    neighbours = (ONES[i : i + 2] for i in range(1, 8))
    return any_of("几", "一两", "两三", "三五", *neighbours)


@cache
def approximate() -> Fst:
    """十几, 七八十, 数百万, 上千, 二十多, 300余万, 3万多. These have no value."""
    name, large = one_of(ONES + "两"), one_of("万亿")
    tens = optional(one_of(ONES)) + "十"
    guessed = (
        few() + optional(one_of("十百千")) + optional(large)
        | one_of("数上") + (one_of("百千") + optional(large) | optional("十") + large)
        | any_of("数十", "十数", "十数万")
        | optional(name + "百") + (tens + (few() | "来") | few() + "十") + optional(large)
    )
    hundreds = name + "百" + optional(tens)
    thousands = name + "千" + optional(hundreds)
    figures = spelling(written())
    round_number = tens | hundreds | thousands | optional(digits(1, 1) + PART) + one_of("百千")
    round_number |= limited_to(figures, repeat(one_of(FIGURES + ",")) + "0")
    large_number = (
        (round_number | spelling(spoken_between(1, 99)) | "两") + large + optional(thousands)
        | figures + optional(one_of(POINTS) + digits()) + together() + large
        | "万"
    )
    more = together() + one_of("多余")
    return valueless(
        excluding(guessed, "几", "上十万", "上十亿")
        | round_number + more + optional(PART + large)
        | large_number + more
    ).optimize()


def _written_decimal() -> Fst:
    return written() + rewrite(one_of(POINTS), ".") + digits()


def _spoken_decimal() -> Fst:
    """三点一四; and 三八·七六, as Taiwan's newspapers print it."""
    by_place = below_myriad() + delete(one_of("点" + POINTS))
    by_digit = (typed_digit_names(2, 4) | rewrite(one_of("〇○"), "0")) + delete(one_of(POINTS))
    return operand((by_place | by_digit) + insert("+0.") + digit_names()).optimize()


@cache
def decimal() -> Fst:
    """0.618, 1,024.5, 3.5亿, 三点一四."""
    spoken = excluding(_spoken_decimal(), "一点一")  # As in 一点一点.
    mixed = written() + rewrite("点", ".") + digits() + scale()
    figures = _marked(_written_decimal() + optional(scale() | _small_scale()) | mixed)
    return operand(figures | spoken + optional(PART + scale())).optimize()


@cache
def below_myriad() -> Fst:
    """零, 九千九百九十九: all that most compounds need, in far fewer states than `cardinal`."""
    return operand(_spoken_group() | digit() | rewrite("零", "0") | two()).optimize()


@cache
def plain() -> Fst:
    """A number as it stands in a compound: 12, 1,024.5, 三十五, 三点五."""
    figures = operand(written() | _written_decimal())
    return (figures | below_myriad() | _spoken_decimal()).optimize()


@cache
def number() -> Fst:
    by_digit = operand(excluding(typed_digit_names(3, 4), spelling(cardinal())))
    return (whole() | approximate() | decimal() | by_digit | operand(two())).optimize()


def before_dash() -> Fst:
    """What makes a hyphen after it a dash, and no sign: 3-5, 3个-5个, 3月5日-7日, A-5."""
    counted = one_of(NUMERALS + "半") + gap() + repeat(one_of(ANY_HAN + "%℃°′″"), 0, 3)
    return rest_of_word() + (counted | one_of(ANY_LETTER + "-)）"))


def minus() -> Fst:
    """The sign of −5, -5 and 负五.

    A hyphen or 负 is a token of its own, so that it never competes for the dash of 2010-2015.
    """
    return not_preceded_by(before_dash()) + rewrite(one_of("-负") + CUT | "−" + PART, "-")


def signed(pattern: Fst) -> Fst:
    return optional(minus() | valueless("±") + PART) + pattern
