import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from fstseg import Segmenter


@example("（二○○○年十二月三十一日）")
@given(st.text("中华人民共和国南京市长江大桥2024年ab \n", max_size=40))
def test_terms_hold_the_best_path_and_no_span_twice(segmenter, text):
    terms = segmenter.tokenize_for_search(text)
    spans = [(term.start, term.end) for term in terms]
    assert [text[start:end] for start, end in spans] == segmenter.cut_for_search(text)
    assert len(set(spans)) == len(spans)
    assert {(token.start, token.end) for token in segmenter.tokenize(text)} <= set(spans)


@pytest.mark.parametrize("forced", [False, True])
def test_words_inside_a_user_word_come_before_it(forced):
    segmenter = Segmenter()
    segmenter.add_word("Blue Harbor咖啡", forced=forced)
    assert segmenter.cut_for_search("Blue Harbor咖啡") == [
        "咖啡",
        "Blue",
        "Harbor",
        "Harbor咖啡",
        "Blue Harbor咖啡",
    ]


def test_offsets_hold_from_one_window_to_the_next(segmenter):
    line = "他在电视台工作。\n"
    assert segmenter.cut_for_search(line * 400) == segmenter.cut_for_search(line) * 400
    assert "电视" in segmenter.cut_for_search(line)


@pytest.mark.parametrize(
    ("text", "terms"),
    [
        ("部署Qwen2.5-72B-Instruct", "Qwen Qwen2.5 2.5 72B Instruct Qwen2.5-72B"),
        ("华为Mate70Pro和mx480", "Mate Mate70 70 Pro mx 480 mx480"),
        ("512GB，48口，5公斤，30平方米", "512GB 48口 5公斤 30平方米"),
        ("转发@王小明 ：见https://redis.io/docs", "王小明 redis docs"),
        ("中国建设银行的自然语言处理", "中国建设银行 建设银行 自然语言 自然语言处理"),
    ],
)
@pytest.mark.parametrize("standard", ["words", "coarse"])
def test_terms_and_the_pieces_of_codes_are_indexed(standard, text, terms):
    assert set(terms.split()) <= set(Segmenter(standard=standard).cut_for_search(text))


def test_a_number_or_a_run_of_letters_is_not_taken_apart(segmenter):
    assert segmenter.cut_for_search("3.14 Harbor") == ["3.14", " ", "Harbor"]


@pytest.mark.parametrize("query", ["湿纸巾", "洗衣液", "纸巾", "用完"])
def test_a_query_that_stands_in_a_text_has_all_its_words_there(segmenter, query):
    terms = segmenter.cut_for_search("家里的洗衣液和湿纸巾都用完了。")
    assert set(segmenter.cut(query)) <= set(terms)


def test_no_term_is_one_that_the_user_has_removed_or_split():
    segmenter, terms = Segmenter(), {"人工智能", "知识产权", "中国人民政治协商会议"}
    assert terms <= set(segmenter.cut_for_search("，".join(sorted(terms))))
    segmenter.remove_word("人工智能")
    segmenter.remove_word("中国人民政治协商会议")
    segmenter.add_split("知识", "产权")
    assert not terms & set(segmenter.cut_for_search("，".join(sorted(terms))))
