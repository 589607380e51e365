"""A floor under the shipped models, which a broken table or recipe would fall through.

The sentences were written and cut for this test, and are model-labelled. No single cut is required.
"""

import pytest

import fstseg
from fstseg.evaluate import score

GENRES = {
    "news": """
        市长 陈建华 昨天 表示 ， 新 的 地铁 线路 将 在 明年 年底 通车 。
        受 台风 影响 ， 沿海 地区 的 学校 已经 停课 ， 部分 航班 被 取消 。
        俄罗斯 总统 弗拉基米尔·弗拉基米罗维奇·普京 会见 了 来访 的 客人 。
        這 家 公司 去年 的 營收 成長 了 12% ， 排名 進入 前 五 。
    """,
    "titles": """
        纯棉 短袖 T恤 女 夏季 新款 宽松 上衣
        不锈钢 保温杯 便携 水杯 学生 儿童
        无线 蓝牙 耳机 运动 跑步 防水
        实木 书桌 家用 卧室 简约 电脑桌
    """,
    "fiction": """
        沈青山 叹 了 口 气 ， 转身 推开 房门 。
        陆远 看 着 窗外 的 大雨 ， 半天 没有 说话 。
        她 把 信 交给 赵明轩 ， 笑 着 摇头 。
    """,
    "medicine": """
        医生 建议 先 做 B超 ， 再 测 一下 血糖 和 血压 。
        患者 服用 阿司匹林 后 出现 恶心 、 头晕 等 症状 。
        慢性 胃炎 可以 吃 奥美拉唑 吗 ？
    """,
    "cantonese": """
        佢哋 今日 唔 返工 ， 我哋 一齊 去 飲茶 啦 。
        你 琴日 喺 邊度 買 嘅 ？
        呢 間 餐廳 啲 嘢 好 貴 ， 但係 好多 人 鍾意 。
    """,
}


@pytest.mark.parametrize("genre", GENRES)
def test_the_default_model_cuts_each_genre_well(segmenter, genre):
    gold = [line.split() for line in GENRES[genre].strip().splitlines()]
    result = score(gold, segmenter.cut_batch(map("".join, gold)))
    assert result.f1 > 0.9
    assert result.crossing == 0


def test_the_model_ud_cuts_finer_than_the_default():
    lines = [
        "這 座 圖書 館 建 於 1952 年 ， 是 臺北 市 最 早 的 公共 建築 之 一 。",
        "科學 家 在 實驗 室 裡 發現 了 一 種 新 的 化合 物 。",
    ]
    gold = [line.split() for line in lines]
    ud, words = (
        score(gold, fstseg.Segmenter(standard=name).cut_batch(map("".join, gold))).f1
        for name in ("ud", "words")
    )
    assert words < 0.8 < 0.85 < ud
