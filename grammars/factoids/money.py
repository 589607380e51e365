"""Sums of money. 三块 "three pieces" and 三角 "triangle" need 钱 or more digits.

元, 块, $ and ¥ are each the name of several currencies, so alone they give no unit.
"""

from fstseg.fst.grammar import (
    Class,
    Fst,
    delete,
    excluding,
    limited_to,
    mapping,
    one_of,
    optional,
    rewrite,
)

from ._fragments import entire
from ._marks import apart, together
from ._neighbours import before, chinese_word, not_after, not_before, rest_of_word, words
from ._numerals import (
    FINANCIAL,
    digit,
    digits,
    financial,
    minus,
    number,
    operand,
    over,
    place,
    plain,
    plus,
    scale,
    two,
    written,
)
from ._units import amount, and_more, large_amount, symbols, units, with_symbols


def grammar() -> Class:
    names = words("人民币 新台币 台币 港币 港元 美金 美元 日币 澳门币")
    currency = limited_to(units("money"), names)
    sums = optional(minus()) + operand(with_unit() | with_change())
    closing = optional(apart() + (currency | delete(one_of("整正"))))
    named = optional(currency + apart()) + sums + closing
    without_yuan = limited_to(currency, words("人民币 新台币 台币 港币")) + apart() + figures()
    return Class(entire(named | without_yuan | with_sign()), priority=3)


def with_unit() -> Fst:
    """3.5亿美元, 2兆元, 一百块, 伍元."""
    only_before_money = digit(FINANCIAL) | financial() | rewrite("千万", "10000000")
    trillions = plain() + together() + place("兆")
    sums = amount(units("money") | delete("块" + apart() + "钱"))
    sums |= (only_before_money | trillions) + apart() + units("money")
    sums = excluding(sums, "二元", "半圆", "一圆")  # "Binary", "semicircle", "fulfil".

    ternary = one_of("一三四五") + "元"
    algebra = words("一次 二次 三次 方程 函数 线性 回归 运算 算 表达式 操作 语法 条件 论 化 组 数")
    others = (algebra | words("锂 催化 材料 复始")) + rest_of_word()
    return (
        excluding(sums, ternary) | limited_to(sums, ternary) + not_before(others)
    ) + and_more() | pieces()


def pieces() -> Fst:
    """30块 is money, unless a noun follows that it may count: 两百块砖."""
    not_nouns = words(
        "的 了 就 都 也 才 还 能 可以 是 买 吧 啊 呢 吗 呀 "
        "左右 以内 以上 以下 起 每 一 而已 包邮 人民币"
    )
    sums = not_after(rest_of_word() + one_of("成为")) + large_amount("块") + and_more()
    return sums + (not_before(chinese_word()) | before(not_nouns))


def with_change() -> Fst:
    """三块五, 12元5角3分, 五毛钱, 3块05."""
    count = digits(1, 1) | digit() | digit(FINANCIAL)
    cents = (count | two()) + over(100) + apart() + delete("分")
    dimes = (count | two()) + over(10) + apart() + delete(one_of("角毛"))
    # A last digit with no unit may count something else: 十块三个.
    last = not_before(one_of("个斤只件张份瓶碗杯包根条串次天人位本支双盒袋") | "小时")
    zero = delete("零") + optional(apart())
    dimes_and_cents = dimes + apart() + plus(cents | count + over(100) + last)
    change = optional(zero) + (dimes | dimes_and_cents | cents)
    bare = (count + over(10) | (digits(2, 2) | zero + count) + over(100)) + last
    yuan = (number() | financial() | digit(FINANCIAL)) + apart()
    coins = optional(apart() + delete("钱"))
    return (
        yuan + delete(one_of("元圆块")) + apart() + plus(change) + coins
        | yuan + delete("块") + apart() + plus(bare)
        | (dimes | dimes_and_cents | excluding(cents, "一分")) + apart() + delete("钱")  # A penny.
        | dimes_and_cents
    )


def with_sign() -> Fst:
    """¥100, -$5.00, US$3.5亿, RMB 1,000, $1.5M."""
    codes = {word: symbol for word, symbol in symbols("money").items() if word.isascii()}
    signs = {"$": "", "¥": "", "€": "EUR", "£": "GBP", "₩": "KRW", "₹": "INR", "₽": "RUB"}
    dollars = with_symbols({"us": "USD", "hk": "HKD", "nt": "TWD"}) + apart() + delete("$")
    sign = with_symbols(codes | signs) | dollars
    scales = {"k": 10**3, "m": 10**6, "million": 10**6, "b": 10**9, "bn": 10**9, "billion": 10**9}
    scaled = figures() + optional(apart() + mapping({name: f"×{n}" for name, n in scales.items()}))
    negative = minus() + sign + apart() | sign + apart() + rewrite("-", "-") + apart()
    return (sign + apart() | negative) + scaled + optional(apart() + units("money"))


def figures() -> Fst:
    """1,000.5, 3.5亿: far fewer states than any number would take."""
    return operand(written() + optional("." + digits()) + optional(together() + scale()))
