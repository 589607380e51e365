import copy
import multiprocessing
import os
import pickle
import threading

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fstseg import FstsegError, Segmenter
from fstseg.evaluate.explanation import rules_fired
from texts import SENTENCES

BRIDGE = "我们开车经过南京市长江大桥。"


def knowing(*words, **options):
    segmenter = Segmenter()
    for word in words:
        segmenter.add_word(word, **options)
    return segmenter


@pytest.mark.parametrize("forced", [False, True])
@pytest.mark.parametrize("word", ["云感裤", "Blue Harbor咖啡", "[捂脸]", "𩽾𩾌鱼", "好👏🏽棒"])
def test_word_of_any_characters_stays_whole(word, forced):
    assert word in knowing(word, forced=forced).cut(f"她买了{word}和别的。")


def test_word_matches_across_width_case_and_script():
    assert "ＮＯＶＡ山風鍋" in knowing("nova山风锅").cut("這家ＮＯＶＡ山風鍋很好")


def test_only_a_marked_word_cuts_a_likelier_word_or_a_run():
    assert "市长" not in knowing("市长").cut(BRIDGE)
    assert "市长" in knowing("市长", forced=True).cut(BRIDGE)
    assert knowing("Nova").cut("Novak") == ["Novak"]
    assert knowing("Nova", forced=True).cut("Novak") == ["Nova", "k"]


def test_longer_of_nested_words_wins_whatever_the_counts():
    segmenter = knowing("秋水", "晚市场", count=1e6)
    segmenter.add_word("秋水晚市场", 1)
    assert "秋水晚市场" in segmenter.cut("车停在秋水晚市场外。")


def test_one_character_does_not_shatter_a_common_word():
    assert "学习" in knowing("学", "习").cut("我们学习中文")


def test_listed_characters_in_a_dictionary_do_not_break_a_guessed_name(segmenter):
    text = "阿依古丽·买买提和欧阳修远、佐藤健二都来了"
    assert knowing(*set(text)).cut(text) == segmenter.cut(text)


def test_removed_word_is_neither_token_nor_search_term():
    segmenter = Segmenter()
    segmenter.remove_word("学习")
    assert "学习" not in segmenter.cut_for_search("我们学习中文")


@pytest.mark.parametrize(
    ("word", "text", "number"),
    [
        ("5寸", "这是13.5寸的屏幕", "13.5"),
        ("87", "得分是87.25分", "87.25"),
        ("30", "在12:30开始", "12:30"),
    ],
)
def test_word_takes_no_piece_of_a_number(word, text, number):
    assert number in knowing(word).cut(text)


def test_word_with_digits_wins_after_another_number():
    assert "5G版" in knowing("5G版").cut("有iPhone15,5G版")
    assert "360安全卫士" in knowing("360安全卫士").cut("2、360安全卫士")


def test_no_rule_makes_a_removed_word_until_it_is_added_again(tmp_path):
    (tmp_path / "rules").write_text("join 很 好\nsplit 电视台 -> ?? ?", "utf-8")
    segmenter, text = Segmenter(standard=tmp_path / "rules"), "电视台很好"
    segmenter.remove_word("台")  # One character cannot be cut, so it stays.
    assert segmenter.cut(text) == ["电视", "台", "很好"]
    segmenter.remove_word("很好")
    segmenter.remove_word("電視")
    for each in segmenter, pickle.loads(pickle.dumps(segmenter)):
        assert each.cut(text) == ["电视台", "很", "好"]
        assert all("很好" not in path.words for path in each.lattice(text).nbest(50))
        assert not list(rules_fired(each, text))
    segmenter.add_word("很好")
    assert segmenter.cut(text)[-1] == "很好"


def test_split_holds_except_inside_a_longer_entry():
    segmenter = knowing("中将汤")
    segmenter.add_split("中", "将")
    assert "中将" not in "|".join(segmenter.cut("他是陆军中将"))
    assert "中将汤" in segmenter.cut("她喝了中将汤")


def test_occurrences_say_why_a_word_cannot_win():
    segmenter = knowing("Nova", "服务", "年来")
    decoder = segmenter.pipeline.decoder
    found = decoder.overlay.occurrences(decoder, "Novak和Nova的服务员5年来")
    assert [(start, end) for start, end, _ in found] == [(0, 4), (6, 10), (11, 13), (15, 17)]
    for (*_, reason), part in zip(found, ["a run", "", "a listed word", "an amount"], strict=True):
        assert part in reason and bool(part) == bool(reason)


@pytest.mark.parametrize(
    ("word", "text"),
    [
        ("服务", "服务员态度很好"),
        ("图书", "我在图书馆看报"),
        ("上海", "马上海选就要开始"),
        ("和服", "产品和服务都不错"),
        ("鲁木齐", "他住在乌鲁木齐"),
        ("百万", "损失三百万元"),
        ("万科", "投入100万科研经费"),
        ("年来", "5年来变化很大"),
    ],
)
def test_unmarked_word_takes_no_piece_of_a_listed_word_or_an_amount(segmenter, word, text):
    assert knowing(word).cut(text) == segmenter.cut(text)
    assert knowing(word).entities(text) == segmenter.entities(text)
    assert word in knowing(word, forced=True).cut(text)


def test_long_entry_crosses_a_listed_word_unless_that_is_an_entry_too():
    text, entry = "这是西藏自治区南巴草甸的照片", "区南巴草甸"
    assert knowing(entry).cut(text).count(entry) == 1
    assert knowing(entry, "自治区").cut(text) == knowing("词").cut(text)


def test_unmarked_word_joins_what_the_model_split(segmenter):
    for word, text in ("这是", "这是我的书"), ("非常漂亮", "她非常漂亮"):
        assert word not in segmenter.cut(text)
        assert word in knowing(word).cut(text)


def test_unmarked_word_may_cut_a_guessed_word(segmenter):
    text = "他叫阿卜杜勒菲兹克洛"
    guess = max(segmenter.cut(text), key=len)
    assert len(guess) > 4
    assert guess[1:-1] in knowing(guess[1:-1]).cut(text)


def described(segmenter, text):
    return [(entity.text, entity.kind, entity.value) for entity in segmenter.entities(text)]


@pytest.mark.parametrize("forced", [False, True])
@pytest.mark.parametrize(
    ("word", "tag", "text"),
    [
        ("美元", None, "融资200万美元"),
        ("三十", None, "来了三十人"),
        ("两年", None, "住了两年"),
        ("北京", None, "我住在北京"),
        ("第十五次", "m", "这是第十五次会议"),
    ],
)
def test_word_keeps_the_entity_that_it_is_in_or_holds(segmenter, word, tag, text, forced):
    assert word in knowing(word, tag=tag, forced=forced).cut(text)
    assert (
        described(knowing(word, tag=tag, forced=forced), text) == described(segmenter, text) != []
    )


def test_word_that_covers_an_amount_as_a_brand_has_no_value():
    assert not any(e.value for e in knowing("7天酒店").entities("我住在7天酒店"))
    assert not any(e.value for e in knowing("三六零", tag="nz").entities("他在三六零上班"))


def test_name_tag_decides_for_a_rare_word_but_not_for_a_common_one():
    segmenter = knowing("东西", "澜珂湾", tag="ns")
    assert described(segmenter, "这个东西很好，澜珂湾很好") == [("澜珂湾", "place", None)]


def test_ordinary_tag_says_that_a_word_is_no_name(segmenter):
    assert described(segmenter, "王小明来了")
    assert not described(knowing("王小明", tag="n"), "王小明来了")


def test_copy_has_words_of_its_own():
    first = knowing("云感裤")
    second = copy.copy(first)
    first.add_word("她买")
    second.add_word("买了")
    assert first.cut("她买了云感裤") == ["她买", "了", "云感裤"]
    assert second.cut("她买了云感裤") == ["她", "买了", "云感裤"]


def test_token_keeps_the_tag_that_its_word_had():
    segmenter = knowing("澜珂湾", tag="ns")
    (token,), terms = segmenter.tokenize("澜珂湾"), segmenter.tokenize_for_search("澜珂湾")
    segmenter.add_word("澜珂湾", tag="n")
    assert (token.tag, terms[-1].tag, token.whole.kind) == ("ns", "ns", "place")


def test_pickle_keeps_every_sort_of_entry():
    segmenter = knowing("云感裤", tag="nz")
    segmenter.add_word("市长", forced=True)
    segmenter.remove_word("开车")
    segmenter.add_split("经", "过")
    twin, text = pickle.loads(pickle.dumps(segmenter)), BRIDGE + "云感裤"
    assert twin.cut(text) == segmenter.cut(text) != Segmenter().cut(text)
    assert twin.user.snapshot().tag_of("云感裤") == "nz"


def test_file_with_a_mistake_adds_nothing(tmp_path):
    path = tmp_path / "words.txt"
    path.write_text("云感裤 5 nz\n" + "长" * 300, "utf-8")
    segmenter = knowing("词")
    with pytest.raises(FstsegError, match=r"words\.txt:2: .*limit"):
        segmenter.load_user_dict(path)
    assert segmenter.user.snapshot().tag_of("云感裤") is None


def test_words_may_be_added_while_another_thread_cuts():
    segmenter, text, results = knowing("云感裤"), "她买了云感裤。" * 1000, []
    expected = segmenter.cut(text)
    reader = threading.Thread(target=lambda: results.extend(map(segmenter.cut, [text] * 50)))
    reader.start()
    for number in range(20_000):
        segmenter.add_word(f"云感{number}", tag=str(number))
    reader.join()
    assert results == [expected] * 50
    assert all(segmenter.user.snapshot().tag_of(f"云感{n}") == str(n) for n in range(20_000))


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_child_forked_while_a_thread_adds_words_can_add_its_own():
    segmenter, stop = knowing("云感裤"), threading.Event()

    def keep_adding():
        while not stop.is_set():
            segmenter.add_word("云感衣")
            segmenter.cut("她买了云感衣")

    def child():
        segmenter.add_word("她买")
        assert segmenter.cut_batch(["她买了云感裤"] * 2) == [["她买", "了", "云感裤"]] * 2

    writer = threading.Thread(target=keep_adding)
    children = [multiprocessing.get_context("fork").Process(target=child) for _ in range(10)]
    writer.start()
    for process in children:
        process.start()
    stop.set()
    writer.join()
    for process in children:
        process.join(10)
        process.kill()
    assert [process.exitcode for process in children] == [0] * 10
    assert "她买" not in segmenter.cut("她买了云感裤")


LETTERS = "中将市长ab1 .\u0301"


@given(
    st.lists(st.tuples(st.text(LETTERS, min_size=1, max_size=10), st.integers(0, 3)), max_size=6),
    st.data(),
)
def test_tokens_join_to_the_text_whatever_the_entries(entries, data):
    segmenter = knowing("词")
    for word, role in entries:
        if role == 3 and word[:1].strip() and word[1:].strip():
            segmenter.add_split(word[:1], word[1:])
        elif word.strip():
            segmenter.add_word(word, role, forced=role == 2)
    text = "".join(data.draw(st.lists(st.sampled_from([*LETTERS, *dict(entries)]))))
    assert "".join(segmenter.cut(text)) == text
    assert segmenter.cut(text) == [token.text for token in segmenter.tokenize(text)]
    assert all(text[t.start : t.end] == t.text for t in segmenter.tokenize_for_search(text))


def knowing_pieces_of(text, data, **options):
    segmenter = Segmenter(**options)
    segmenter.add_word("词")
    spans = st.tuples(st.integers(0, len(text) - 1), st.integers(1, 6))
    for start, length in data.draw(st.lists(spans, max_size=12)):
        if (word := text[start : start + length].strip()) and "\n" not in word:
            segmenter.add_word(word)
    return segmenter


@given(st.sampled_from(SENTENCES), st.data())
def test_cut_skips_only_entries_that_could_not_change_the_words(text, data):
    segmenter = knowing_pieces_of(text, data)
    assert segmenter.cut(text) == [token.text for token in segmenter.tokenize(text)]


@given(
    st.lists(st.sampled_from(["New", "york", "C", "kg", "年来", *"  \n+.3"]), min_size=1), st.data()
)
def test_english_is_searched_wherever_an_entry_occurs(pieces, data):
    text = "".join(pieces)
    segmenter = knowing_pieces_of(text, data)
    searched = [token.text for token in segmenter.tokenize(text)]
    assert segmenter.cut(text) == segmenter.cut(text) == searched


@given(st.sampled_from(SENTENCES), st.data())
def test_cut_with_entries_is_a_cheapest_path_of_the_lattice(text, data):
    segmenter = knowing_pieces_of(text, data, without="ngram")
    paths = segmenter.lattice(text, beam=40).nbest(8)
    tied = [path.words for path in paths if path.probability == pytest.approx(paths[0].probability)]
    assert [word for word in segmenter.cut(text) if word.strip()] in tied


def test_large_dictionary_can_be_changed_apart_from_its_copy(tmp_path):
    words = [f"云{chr(0x4E00 + i // 200)}{chr(0x6000 + i % 200)}裤子" for i in range(40_000)]
    (tmp_path / "words.txt").write_text("\n".join(words), "utf-8")
    original = Segmenter(user_dict=tmp_path / "words.txt")
    changed = copy.copy(original)
    changed.add_word(words[0], 0)
    changed.add_word("她买")
    assert changed.cut(f"她买{words[-1]}") == ["她买", words[-1]]
    assert changed.cut(words[0]) != original.cut(words[0]) == words[:1]
    assert [pieces for (pieces,), *_ in original.user.rows()][:3] == words[:3]


def test_only_a_real_mention_keeps_a_word_from_its_sign():
    assert knowing("网@").cut("这个网@我一下")[1] == "网@"


@pytest.mark.parametrize(
    ("word", "first", "second"),
    [
        ("年来", "in 5", "年来"),
        ("kg装", "净重10", "kg装"),
        *(("New York", "hi", "a " * words + "New York is big") for words in range(8188, 8193)),
    ],
    ids=lambda text: text[:10],
)
def test_an_entry_fares_alike_whatever_line_comes_before(word, first, second):
    segmenter, text = knowing(word), f"{first}\n{second}"
    apart = [*segmenter.cut(first), "\n", *segmenter.cut(second)]
    assert segmenter.cut(text) == [token.text for token in segmenter.tokenize(text)] == apart


@pytest.mark.parametrize("word", ["Harbor 咖啡", "r 咖", "年来", "Blue"])
def test_entry_is_weighed_across_the_space_between_english_and_chinese(word):
    segmenter = knowing(word)
    for text in "Go to Blue Harbor 咖啡。", "r 咖", "In 5 年来":
        assert segmenter.cut(text) == [token.text for token in segmenter.tokenize(text)]
    assert word in segmenter.cut(f"See {word}")
