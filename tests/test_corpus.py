"""Corpora and name files in each layout."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fstseg.errors import InputError
from fstseg.files.corpus import holds_names, read_corpus, read_names, read_tagged, require_segmented

SENTENCES = [["中央", "电台", "报道", "1/2"], ["#", "[", "/", "]"]]
TAGS = [["NN", "NN", "VV", "CD"], ["PU"] * 4]
INLINE_ROWS = ["{1}／{2}", "{1}|{2}", "{1}\\{2}", "{1}({2})"]


@pytest.fixture(scope="module")
def save(tmp_path_factory):
    def write(text):
        path.write_bytes(text.encode())
        return path

    path = tmp_path_factory.mktemp("corpus") / "corpus.txt"
    return write


def conllu(words, separator="\t"):
    rows = [[str(n), word, *"____", "0", *"___"] for n, word in enumerate(words, start=1)]
    return "".join(separator.join(row) + "\n" for row in rows)


def by_character(row, separator="\n", labels="BMES"):
    """SENTENCES with each character and its place in its word put into `row`."""
    begin, middle, end, single = labels

    def rows(word):
        places = [begin, *middle * (len(word) - 2), end] if word[1:] else [single]
        return map(row.format, word, places)

    sentences = (separator.join(row for word in words for row in rows(word)) for words in SENTENCES)
    return "\n\n".join(sentences)


def by_word(row):
    """SENTENCES with each word's number, the word and its tag put into `row`."""
    return "\n".join(
        "".join(row.format(n, *pair) + "\n" for n, pair in enumerate(zip(*both, strict=True), 1))
        for both in zip(SENTENCES, TAGS, strict=True)
    )


@pytest.mark.parametrize(
    "text",
    [
        "中央 电台 报道 1/2\n# [ / ]",
        "中央/ 电台/ 报道/ 1/2/\n#/ [/ // ]/ \n",
        "中央/ 电台/ 报道/ 1/2\n#/ [/ // ]\n",
        "中央 / 电台 / 报道 / 1/2\n# / [ / / / ]\n",
        by_character("{}/{}", " "),
        by_character("{}/{}", "  ", "bmes"),
        by_character("{}\t{}", labels="bmes"),
        by_character("{}\t{}", labels="BIIB"),
        by_character("{} CN {}"),
        by_character("{} {}-SEG"),
        by_character("{} {}-SEG", labels="BIIB"),
        by_character("{1}\t{0}"),
        by_word("{}\t{}"),
        "\ufeff中央  电台  报道  1/2  \r\n\r\n\ufeff#\u3000[\u3000/\t]\r\n\r\n",
        "19980101-01-001-001/m  [中央/n  电台/n]nt  报道{dao4}/v  1/2/m\n#/w  [/w  //w  ]/w\n",
        "[中央/n 电台/n]/nt 报道/vn 1/2/m\n#/w [/w //w ]/w\n",
        "中央_NN 电台_NN 报道_VV 1/2_CD\n#_PU [_PU /_PU ]_PU\n",
        f"# text = 中央\n{conllu(SENTENCES[0])}\n# sent_id = 2\n{conllu(SENTENCES[1])}\n",
        conllu(SENTENCES[0], " ") + conllu(SENTENCES[1], " "),
        "中央 B-ORG\n电台 I-ORG\n报道 O\n1/2 O\n\n# O\n[ O\n/ O\n] O\n",
        "中 B\n央 E\n电 B\n台 E\n报 B\n道 E\n1 B\n/ M\n2 E\n\n# S\n[ S\n/ S\n] S\n",
    ],
)
def test_every_layout_gives_the_same_words(save, text):
    assert list(read_corpus(save(text))) == SENTENCES


@pytest.mark.parametrize(
    "text",
    [
        "[中央/NN 电台/NN]nt 报道/VV 1/2/CD\n#/PU [/PU //PU ]/PU\n",
        "中央#NN 电台#NN 报道#VV 1/2#CD\n##PU [#PU /#PU ]#PU\n",
        by_word("{1}\t{2}"),
        by_word("{1} {2}"),
        "词语\t词性\n" + by_word("{1}\t{2}"),
        *(by_word(row).replace("\n", " ").replace("  ", "\n") for row in INLINE_ROWS),
        by_word("{2}\t{1}"),
        "```tsv\n" + by_word('"{1}"\t"{2}"') + "```\n",
        by_word("{1} {2} B-NP"),
        by_word("{1}\t{2}\tO"),
        by_word("{0}\t{1}\t{2}"),
        by_word("{0}\t{1}\t_\t{2}\t{2}\t_\t0\tROOT"),  # CoNLL-X
        by_word("{0}\t{1}\t{1}\t{1}\t{2}\t{2}\t_\t_\t0\t0\tROOT\tROOT\t_\t_"),  # CoNLL-2009
        by_word("nw/xinhua/00 0 {0} {1} {2} * - - - - * -"),  # OntoNotes
        "中 B-NN\n央 E-NN\n电 B-NN\n台 E-NN\n报 B-VV\n道 E-VV\n1 B-CD\n/ M-CD\n2 E-CD\n\n"
        "# S-PU\n[ S-PU\n/ S-PU\n] S-PU\n",
    ],
)
def test_every_tagged_layout_gives_the_same_words_and_tags(save, text):
    found = [sentence[1:4] for sentence in read_tagged(save(text))]
    assert found == [(words, tags, None) for words, tags in zip(SENTENCES, TAGS, strict=True)]


@pytest.mark.parametrize(
    "row", ["{1}/{2} ", "{1}_{2} ", "{1}\t{2}\n", "{0}\t{1}\t_\t_\t{2}\t_\t0\tdep\t_\t_\n"]
)
@pytest.mark.parametrize(
    "tags",
    [
        "代 副 动 名 拟声 标点",
        "代词 副词 动词 名词 拟声词 标点",
        "n,代名詞,人称 v,副詞 v,動詞,行為 n,名詞 p,感嘆詞 s,記号",
        "PRP$ d v+n n o -RRB-",
    ],
)
def test_tags_may_be_chinese_or_hold_signs(save, row, tags):
    words, tags = ["我们", "都", "学习", "中文", "哗啦", "）"], tags.split()
    text = "".join(map(row.format, range(1, 7), words, tags))
    assert [s[1:3] for s in read_tagged(save(text))] == [(words, tags)]


@pytest.mark.parametrize("row", ["{}:n", "{}/12", "{}/n,", "{} /n", "{}/ n"])
def test_tags_in_a_layout_that_is_not_read_are_refused(save, row):
    path = save((" ".join(map(row.format, ["我们", "学习", "中文"])) + "\n") * 20)
    with pytest.raises(InputError, match="word/TAG"):
        require_segmented(path, list(read_corpus(path)))


@pytest.mark.parametrize(
    ("upos", "xpos", "expected"),
    [
        (["PRON", "PUNCT"], ["PRP", "."], (["PRP", "."], ["PRON", "PUNCT"])),
        (["PRON", "_"], "__", (["PRON", None], ["PRON", None])),
        ("__", ["PRP", "."], (["PRP", "."], None)),
        ("__", "__", (None, None)),
    ],
)
def test_conllu_gives_its_own_tags_and_the_universal_ones(save, upos, xpos, expected):
    rows = zip("12", ["我们", "。"], upos, xpos, strict=True)
    text = "".join("{}\t{}\t_\t{}\t{}\t_\t0\troot\t_\t_\n".format(*row) for row in rows)
    assert [s[:4] for s in read_tagged(save(f"# newdoc\n{text}"))] == [
        (2, ["我们", "。"], *expected)
    ]


@pytest.mark.parametrize(
    "text",
    [
        *("时速 80 km/h", "km/h", "1/2 3/4", "AC/DC 和 TCP/IP", "1 月 2 日 ， 他 到 了 北京 。"),
        *("维生素 C", "是 / 否 都 行", "走 !\n好 .\n谁 ?", "1 号 来\n2 号 走\n3 号 回"),
        *("他 用 Java\n我 学 Go\n你 写 C", "a b\nc d\ne f", "我们/学习/中文", "男/女 是/否"),
    ],
)
def test_plain_text_is_not_taken_for_another_layout(save, text):
    expected = [(n, line.split(), None, None) for n, line in enumerate(text.split("\n"), 1)]
    assert [s[:4] for s in read_tagged(save(text))] == expected


@pytest.mark.parametrize("row", ["我们 喜欢 你\t1\n", "s1\t我们 喜欢 你\n", "我们 喜欢\tr v\n"])
def test_sentences_among_other_columns_are_refused(save, row):
    with pytest.raises(InputError, match="other columns"):
        list(read_corpus(save(row * 3)))


@pytest.mark.parametrize("row", ["{}们 500 n\n", "{}们\t500\n"])
def test_a_dictionary_is_not_a_corpus(save, row):
    path = save("".join(row.format(chr(0x4E00 + n)) for n in range(99)))
    with pytest.raises(InputError, match="--lexicon"):
        require_segmented(path, list(read_corpus(path)))


def test_conllu_ranges_and_empty_nodes_are_not_words(save):
    blank = "\t_" * 8 + "\n"
    text = f"1-2\t他们的{blank}{conllu(['他们', '的'])}2.1\t书{blank}"
    assert list(read_corpus(save(text))) == [["他们", "的"]]


def test_a_broken_row_names_its_line(save):
    with pytest.raises(InputError) as caught:
        list(read_corpus(save(conllu("一二三四五六") + "七\n")))
    assert caught.value.line == 7


@pytest.mark.parametrize(
    "text",
    [
        "# text = x\n1\t李明\tB-PER\t-\n2\t王红\tB-PER\t-\n3\t在\tO\t-\n"
        "4\t新\tB-LOC\t-\n5\t北\tI-LOC\t-\n",
        "李 B-PER\n明 I-PER\n王 B-PER\n红 I-PER\n在 O\n新 B-LOC\n北 I-LOC\n",
        "李\tB-NAME\n明\tE-NAME\n王\tB-NAME\n红\tE-NAME\n在\tS-TITLE\n新\tB-GPE\n北\tE-GPE\n",
        "-DOCSTART- -X- O\n\n李明 NR I-PER\n王红 NR B-PER\n  O\n在 P O\n新北 NR I-LOC\n",
        "李 B-NR\n明 I-NR\n王 B-NR\n红 I-NR\n在 O\n新 B-NS\n北 I-NS\n",
        "李 B-人名\n明 I-人名\n王 B-人名\n红 I-人名\n在 O\n新 B-地名\n北 I-地名\n",
        "李/B-PER 明/I-PER 王/B-PER 红/I-PER 在/O 新/B-LOC 北/I-LOC\n",
        "李0\tB-PER.NAM\n明1\tI-PER.NAM\n王0\tB-PER.NAM\n红1\tI-PER.NAM\n在0\tO\n"
        "新0\tB-GPE.NAM\n北1\tI-GPE.NAM\n",
    ],
)
def test_names_are_spans_by_token_or_by_character(save, text):
    path = save(text)
    assert holds_names(path)
    spans = ((0, 2, "person"), (2, 4, "person"), (5, 7, "place"))
    assert list(read_names(path)) == [("李明王红在新北", spans)]


@pytest.mark.parametrize("text", ["", "李明 在 北京\n", "李明/nr 在/p\n", conllu(SENTENCES[0])])
def test_a_corpus_holds_no_names(save, text):
    assert not holds_names(save(text))
    with pytest.raises(InputError, match="marks no names"):
        list(read_names(save(text)))


def test_nt_is_an_organization_among_names_and_a_time_among_words(save):
    assert list(read_names(save("央 B-NT\n行 I-NT\n说 O\n"))) == [
        ("央行说", ((0, 2, "organization"),))
    ]
    for stop, tag in ("S-PU", "PU"), ("O", None):
        path = save(f"今 B-NT\n天 I-NT\n走 B-VV\n。 {stop}\n")
        assert not holds_names(path)
        assert [s[:4] for s in read_tagged(path)] == [
            (1, ["今天", "走", "。"], ["NT", "VV", tag], None)
        ]


def test_names_of_only_other_kinds_are_refused(save):
    with pytest.raises(InputError, match="B-BRAND"):
        list(read_names(save("美 B-BRAND\n的 I-BRAND\n锅 O\n")))


@pytest.mark.parametrize("text", ["李 B-PER\n明 I-PER\n", "口0\tO\n腔1\tO\n"])
def test_names_by_character_are_not_taken_for_words(save, text):
    with pytest.raises(InputError, match="by character"):
        list(read_corpus(save(text)))


@pytest.mark.parametrize(
    ("lines", "reason"),
    [
        ([], "empty"),
        (["你好。", "再见。"], "no space"),
        (["他明天从北京出发去上海 她后天从广州出发去深圳"], "runs of over"),
        (["他 明 天 出 发"] * 50, "stands alone"),
    ],
)
def test_unsegmented_text_is_refused_with_the_reason(lines, reason):
    with pytest.raises(InputError, match=reason):
        require_segmented("raw.txt", [line.split() for line in lines])


def test_long_names_and_short_lines_are_still_segmented_text():
    lines = ["中华人民共和国 成立", "谢谢", "见 https://example.org/a/long/path"]
    assert require_segmented("gold.txt", [line.split() for line in lines]) is None


PARTS = ["词", "语", "1", "2-3", "O", "B-PER", "I-PER", "B", "E", "#", "_", "/n", "[", "]nt", ""]
rows = st.tuples(st.lists(st.sampled_from(PARTS), max_size=11), st.sampled_from(["\t", " ", ""]))
openings = st.sampled_from(
    ["", conllu("一二三" * 9), "1\t词语\tO\n" * 30, "词语 O\n" * 30, "词 S\n" * 30, "词/n " * 99]
)


@settings(derandomize=True, deadline=None, max_examples=250)
@given(openings, st.lists(rows, max_size=5))
def test_any_file_gives_sound_sentences_or_a_clear_error(save, opening, rows):
    path = save(opening + "\n".join(separator.join(cells) for cells, separator in rows))
    try:
        for _, words, tags, *_ in read_tagged(path):
            assert words and " ".join(words).split() == words
            assert tags is None or len(tags) == len(words)
        for text, spans in read_names(path):
            assert all(0 <= start < end <= len(text) for start, end, _ in spans)
    except InputError as error:
        assert error.path == path


def test_byte_order_mark_that_was_tagged_as_a_word_is_dropped(tmp_path):
    (tmp_path / "tagged.txt").write_text("我/PRP 买/VV\n\ufeff/RB 他/PRP 来/VV\n", "utf-8")
    assert list(read_corpus(tmp_path / "tagged.txt")) == [["我", "买"], ["他", "来"]]
