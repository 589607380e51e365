"""Weights."""

from fstseg.fst.grammar import Class, delete, excluding, limited_to, one_of

from ._fragments import entire
from ._marks import apart, gap
from ._neighbours import not_after, not_before, words
from ._numerals import digits, over, plain, plus, spoken_between, two
from ._units import amount, and_more, units


def grammar() -> Class:
    """5公斤, 5 kg, 三斤半, 一斤二两."""
    catties = (digits(1, 3) | spoken_between(1, 99) | two()) + apart() + delete("斤")
    remainder = plus(digits(1, 1) | spoken_between(1, 9)) + over(10) + apart() + delete("两")
    taels = excluding(plain(), one_of("一两三")) + apart() + delete("两")  # 一两 is "a few".

    # In lower case too, 5g may be a network and 128g may be gigabytes.
    weights = amount(units("weight")) + and_more()
    devices = words("2 3 4 5 6 8 12 16 32 64 128 256 512") + gap() + "g"
    computing = words("网 网络 信号 手机 版 内存 运存 显存 硬盘 流量 套餐 基站 时代 存储")
    grams = not_after(computing | words("支持 联通 移动 电信")) + limited_to(weights, devices)
    grams = excluding(grams, words("64 128 256 512") + gap() + "g") + not_before(computing)
    every = excluding(weights, devices) | grams | catties + apart() + remainder | taels
    return Class(entire(every), priority=3)
