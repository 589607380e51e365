"""Pieces of addresses and codes. They are ASCII, so a match stops where Chinese text resumes."""

import string

from fstseg.fst.grammar import Fst, one_of, repeat

LETTERS = string.ascii_lowercase
ALPHANUMERIC = LETTERS + string.digits
PROVINCES = "京津沪渝冀豫云辽黑湘皖鲁新苏浙赣鄂桂甘晋蒙陕吉闽贵粤青藏川宁琼"  # On number plates.


def label() -> Fst:
    """One step of a host name: example, my-site."""
    run = repeat(one_of(ALPHANUMERIC))
    return run + repeat(repeat("-") + run, 0)


def domain() -> Fst:
    """example.org, mail.example.com.cn."""
    return repeat(label() + ".") + repeat(one_of(LETTERS), 2)
