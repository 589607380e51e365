"""Text for tests: the demo's sentences, and a strategy that mixes words with trouble."""

from pathlib import Path

from hypothesis import strategies as st

SENTENCES = (Path(__file__).parents[1] / "examples/sample.txt").read_text("utf-8").splitlines()

PIECES = [
    *"的了在是一二三十万年月日个们不王李张斯克尔高兴看上下市长，。、·-.%:@/ \t\n\0",
    *["北京", "大学", "研究", "生命", "确实", "臺灣", "歐陽", "中华人民共和国", "百分之", "公斤"],
    *["1", "2024", "３", "3.5", "a", "OK", "café", "спасибо", "1234567890123", "http://a.cn/b"],
    *["5mg", "k", "_", "G", "[心]", "．", "^"],
    *["x@example.org", "🥳", "👩\u200d👩\u200d👧", "🇨🇳", "1\ufe0f\u20e3", "\u0301", "\r\n", "𠮷"],
]
mixed_text = st.lists(st.sampled_from(PIECES) | st.characters(), max_size=14).map("".join)
