"""Times of day. 一点 "a little", 一时 "for a while" and 十分 "very" need more around them."""

from fstseg.fst.grammar import (
    PART,
    Class,
    Fst,
    delete,
    doubtful,
    excluding,
    limited_to,
    one_of,
    optional,
    repeat,
    valueless,
)

from ._clock import clock, parts_of_day, sixty, with_suffix
from ._fragments import entire
from ._marks import apart, gap, rarely_alone
from ._neighbours import after, before, not_after, not_before, rest_of_word, words
from ._numerals import NUMERALS, spoken_between


def grammar() -> Class:
    """下午一点, 三点十分, 8时, 12:30, 9 pm."""
    times = with_suffix("am") | with_suffix("pm")
    unplaced = not_before(words("am pm"))
    for stretch, names in parts_of_day().items():
        # The word may also end a longer one, or stand a little way off: 每晚8点, 下午约3点.
        earlier = rest_of_word() + names + optional(gap() + words("的 约 大约 大概 从 在 到"))
        earliest = words("最早 最晚 太早 太晚")
        named = not_after(one_of("最太")) + delete(names) + apart()
        times |= (named | after(earlier) + not_after(earliest)) + clock(stretch)
        unplaced += not_after(earlier) | after(earliest)
    minutes = rarely_alone(valueless(excluding(sixty(), spoken_between(1, 12)) + PART + "分"))
    return Class(entire(times | unplaced + alone() | minutes), priority=2)


def alone() -> Fst:
    """With no part of the day, the hour is taken as written. But 15点 may be points."""
    numerals = repeat(one_of(NUMERALS))
    points = one_of("一二两三四") + "点"
    whiles = one_of("一二两四") + "时" + optional("半")  # As in 一时半会.
    times = excluding(clock(), (points | whiles) + optional(one_of("多许")))
    bare, in_figures = numerals + gap() + "点", repeat(one_of(NUMERALS + ":：∶"))

    moves = rest_of_word() + one_of("涨跌升降挫增减加扣耗") + optional(one_of("了约逾近超"))
    counts = words("这 那 以下 如下 以上 上述 下列 提出 提出了 共 有 第 报 获得 恢复 造成 得到")
    counted = words("建议 意见 要求 希望 看法 原因 理由 共识 声明 经验 体会 内容 措施 主张 原则")
    scored = words("伤害 积分 属性 生命 生命值 血 能量 体力 经验值 攻击 攻击力 点数")
    hour = not_after(moves | counts) + limited_to(times, bare) + not_before(counted | scored)

    ratio = doubtful(after(words("比例 比例为 比例是 比 比为 比分 比分为 按 按照 以")))
    score = doubtful(before(optional("的") + words("比例 战胜 击败 领先 落后 不敌 负于 稀释")))
    # 当x为5时 is "when x is 5".
    when = doubtful(after(words("为 是 等于 大于 小于 超过 达到 =")))
    o_clock = numerals + gap() + "时"
    return (
        hour
        | ratio + limited_to(times, in_figures) + score
        | when + limited_to(times, o_clock)
        | excluding(times, bare, in_figures, o_clock)
    )
