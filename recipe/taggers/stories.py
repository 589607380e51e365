"""Made-up sentences in the manner of web fiction, of which the labelled text has none.

There a name is often followed by a word of one character, which the segmenter glues to it:
萧炎冷|哼. The phrases are model-written.
"""

from recipe.taggers.corpora import Sentence
from recipe.taggers.swaps import Swapper, named

OPENINGS = """
    闻言， 见状， 此时， 半晌， 片刻后， 下一刻， 话音刚落， 想到这里， 与此同时， 就在这时，
    “嗯。” “好。” “滚！” “为什么？” “你来了。” 只见 一旁的 此刻的 对面的 而 可 但 这让
    不等 这
"""
DEEDS = """
    冷哼道 冷笑一声 冷声道 冷冷地说 冷眼旁观 轻笑一声 轻叹一声 轻声道 轻咳两声 轻哼了一声
    轻抿一口茶 深吸了口气 深知此事不易 深深看了她一眼 沉声道 沉吟片刻 低声说 低喝一声 低头不语
    大喝一声 大笑起来 大惊失色 大步走来 怒喝道 怒吼一声 暗道不好 暗骂一句 暗自点头 微怔 微愣
    微皱眉头 微微颔首 淡笑道 淡然一笑 淡声道 苦笑道 嗤笑一声 失笑 笑道 笑了笑 问道 喝道 叹道
    应了一声 答道 说着 想了想 愣住了 怔了一下 顿了顿 一愣 一惊 一拳轰出 一把抓住他 挑眉 皱眉
    蹙起眉 抿唇 咬牙 勾唇一笑 垂眸 抬眸 抬手 点头 摇头 摆手 回头 转身离去 起身 伸手接过 侧过身
    站在门口 坐在床边 靠在墙上 躺在地上 走了过去 望向窗外 望着她 看着他 看向众人 盯着对方
    瞥了一眼 扫了一眼 瞪大眼睛 眯起眼 闭上眼 听完 见此 闻声 心中一动 心头一震 心念电转 心里清楚
    脸色大变 面色一沉 神色不变 目光一凝 眼神冰冷 眼前一亮 眉头紧锁 嘴角微扬 身形一闪 身后
    手中的剑 手掌一握 体内 双手抱胸 浑身一颤 脚步一顿 语气平静 声音沙哑 也不生气 却没有回答
    便知道了 才明白 又问 还没开口 正要说话 刚想离开 已经走远 并不在意 不语 没理他 忙道 连忙解释
    急了 猛地抬头 突然开口 终于醒了 缓缓说道 长舒一口气 紧握双拳 强忍着痛 飞身而起 倒吸一口凉气
    随口道 随手一挥 直接拒绝 只觉得好笑 有些无奈 很是意外 把门关上 将剑收起 被吓了一跳 在心里盘算
    从怀里掏出信 对她说 向前一步 朝他走去 和她对视 与他并肩 跟了上去 给她倒了杯水 的脸红了
"""
TOWARDS = """
    他看着 她望向 众人看向 他走到 她拉住 她抱着 他瞪着 他盯着 她瞥了 老者对 少年朝 这话是对
    他不如 她想起 他认识 没人敢惹 她把信交给 他将酒递给 她转头问 他拦住了 她喜欢 他找到了
    这一切都因为 她叫
"""
AFTER = ["", "", "", "的手", "身边", "面前", "一眼", "说", "道", "笑", "时", "了", "吗"]
NOBODIES = "他 她 我 少年 少女 老者 男人 女子 众人 对方 那人 青年 大汉 掌柜 师兄 长老 黑衣人 小丫头"


def story_line(swapper: Swapper) -> Sentence:
    """One in four has no name, so that a phrase alone makes none."""
    choose = swapper.random.choice
    if swapper.random.random() < 0.75:
        before, after = choose(["", choose(OPENINGS.split())]), choose(DEEDS.split())
    else:
        before, after = choose(TOWARDS.split()), choose(AFTER)
    after += choose(["。", "，" + choose(DEEDS.split()) + "。"])
    if swapper.random.random() < 0.25:
        return Sentence([before + choose(NOBODIES.split()) + after], [None], [])
    line = named([before] if before else [], swapper.person(), "person")
    return Sentence([line.text + after], [None], line.names)
