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
from ._neighbours import (
    after,
    before,
    chinese_word,
    latin_word,
    not_after,
    not_before,
    rest_of_word,
    words,
)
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
        times |= (named | after(earlier) + not_after(earliest)) + in_stretch(stretch)
        unplaced += not_after(earlier) | after(earliest)
        # In 晚上七时、九时, the second hour shares the word.
        unplaced += doubtful(
            after(names + repeat(one_of(NUMERALS + "点时分半:："), 2, 8) + one_of("、及和或"))
        )
    minutes = rarely_alone(valueless(excluding(sixty(), spoken_between(1, 12)) + PART + "分"))
    to_go = doubtful(after("差" + repeat(one_of(NUMERALS)) + one_of("分刻")))  # 差五分八点
    return Class(entire(times | unplaced + to_go + alone() | minutes), priority=2)


def in_stretch(stretch: str) -> Fst:
    """一点 is also "a bit": 早一点, 晚上一点也不冷."""
    a_bit = not_after(rest_of_word() + one_of("早晚")) + limited_to(clock(stretch), "一点")
    return excluding(clock(stretch), "一点") | a_bit + not_before(one_of("都也") + rest_of_word())


def alone() -> Fst:
    """With no part of the day, the hour is taken as written."""
    points = one_of("一二两三四") + "点"
    whiles = one_of("一二两四") + "时" + optional("半")  # As in 一时半会.
    times = excluding(clock(), (points | whiles) + optional("多"))
    hour = repeat(one_of(NUMERALS)) + gap()
    in_figures = repeat(one_of(NUMERALS + ":：∶"))
    return (
        unless_points(limited_to(times, hour + "点"))
        | unless_when(limited_to(times, hour + "时"))
        | unless_ratio(limited_to(times, in_figures))
        | excluding(times, hour + one_of("点时"), in_figures) + doubtful(before("方向"))
    )


def unless_points(time: Fst) -> Fst:
    """15点 may be points: 涨了15点, 5点建议. Up to 5点, it is seldom the hour as written."""
    moves = rest_of_word() + one_of("涨跌升降挫增减加扣耗成") + optional(one_of("了约逾近超"))
    counts = words("这 那 此 以下 如下 以上 上述 下列 提出 提出了 共 有 第 报 获得 恢复 造成 得到")
    counted = words("方向 建议 意见 要求 希望 看法 原因 理由 共识 声明 经验 体会 内容 措施 原则")
    scored = words("伤害 积分 属性 生命 生命值 血 能量 体力 经验值 攻击 攻击力 点数")
    early = one_of("12345五") + gap() + "点"
    time = excluding(time, early) | valueless(limited_to(time, early))
    return not_after(moves | counts) + time + not_before(counted | scored)


def unless_when(time: Fst) -> Fst:
    """时 also means "when": x为5时, 步骤1时."""
    opens = rest_of_word() + (one_of("日号天于在至到自从约午") | "时间") | words("- — ~")
    closes = words("许 左右 起 至 到 整 前 后 开始 以前 以后 - — ~")
    other_word = after(chinese_word() | latin_word() | one_of("=<>「“")) + not_after(opens)
    return time | other_word + valueless(time) + not_before(closes)


def unless_ratio(time: Fst) -> Fst:
    """1:20 may be a ratio or a score, and +08:00 is a zone."""
    opens = words("比例 比例为 比例是 比 比为 比分 比分为 按 按照 以 +")
    closes = optional("的") + words("比例 战胜 击败 领先 落后 不敌 负于 稀释")
    return doubtful(after(opens)) + time + doubtful(before(closes))
