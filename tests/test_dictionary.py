"""Dictionary lines, and word lists saved from spreadsheets."""

import csv
import io
import re
import warnings

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fstseg.errors import InputError, InputWarning
from fstseg.files import dictionary
from fstseg.files.dictionary import Entry, read_dictionary

TABLE = [Entry("云计算", 1500, "nz"), Entry("iPhone 15", 30, "nz"), Entry("C#", 3, "n")]


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    def entries(text, name="words.txt"):
        (folder / name).write_bytes(text.encode())
        return list(read_dictionary(folder / name))

    folder = tmp_path_factory.mktemp("dictionary")
    return entries


@pytest.mark.parametrize(
    "word",
    [
        *("Nova Desk", "machine learning", "iPhone 15 Pro", "维生素 C", "小米 SU7", "Hello, you"),
        *("C#", "#话题#", "Yahoo!", "!", "A|B", "AC|DC", "AC/DC", "km/h", "卡拉/OK", "元/kg"),
        *("4,200", "1,2-二氯乙烷", "一不做，二不休", "&amp;", '"', "[捂脸]", "词语", "2024"),
    ],
)
def test_a_word_may_hold_any_characters(read, word):
    assert read(word) == [Entry(word)]
    assert read(f"{word} 500 nz") == read(f"{word}\t500\tnz") == [Entry(word, 500, "nz")]


@pytest.mark.parametrize(
    ("line", "entry"),
    [
        ("云计算 5", Entry("云计算", 5)),
        ("  云计算\u3000５  ", Entry("云计算", 5)),
        ("云计算 nz", Entry("云计算", None, "nz")),
        ("云计算 5 名词", Entry("云计算", 5, "名词")),
        ("云计算\t术语", Entry("云计算", None, "术语")),
        ("云计算 \t 0.5", Entry("云计算", 0.5)),
        ("云计算 nz 5 n 2", Entry("云计算", 7, "nz")),
        ("云计算,nz", Entry("云计算", None, "nz")),
        ("C++ nz", Entry("C++", None, "nz")),
        ("后天上午/TIME", Entry("后天上午", None, "TIME")),
        ("Nova Desk/ORG", Entry("Nova Desk", None, "ORG")),
        ("Nova\xa0Desk", Entry("Nova Desk")),
        ("iPhone 15", Entry("iPhone", 15)),
        ('"iPhone 15"', Entry("iPhone 15")),
        ("iPhone 15 1", Entry("iPhone 15", 1)),
        ("iPhone 15\t", Entry("iPhone 15")),
        ("江大桥 0", Entry("江大桥", 0)),
        ("市长 !", Entry("市长", forced=True)),
        ("市长 9 n !", Entry("市长", 9, "n", forced=True)),
        ("市长\t9\t!\t# why", Entry("市长", 9, forced=True)),
        ("市长 9 # why", Entry("市长", 9)),
        ("#\t9", Entry("#", 9)),
        ("中 | 将", Entry("中将", pieces=("中", "将"))),
        ("Nova | desk", Entry("Novadesk", pieces=("Nova", "desk"))),
        ("中 | 将\t9", Entry("中将", 9, pieces=("中", "将"))),
        ("花/n 开/v", Entry("花开", pieces=("花", "开"))),
    ],
)
@pytest.mark.filterwarnings("ignore::fstseg.errors.InputWarning")
def test_a_line_gives_its_entry(read, line, entry):
    assert read(line) == [entry]
    assert read(f"# comment\n\n甲乙\n丙丁\n戊己\n{line}\n#\n")[3:] == [entry]


def test_spaced_chinese_is_a_split_and_a_word_with_a_space(read):
    assert read("落 阳") == [Entry("落 阳"), Entry("落阳", pieces=("落", "阳"))]


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
@pytest.mark.parametrize(
    "top",
    [
        [["word", "count", "tag"]],
        [["品牌", "词频", "词性"]],
        [["我的词表", "", ""], ["", "", ""], ["词语", "词频", "词性"]],
        [["关键词", "", ""], ["导出", "今天", ""], [], ["词语", "词频", "词性"]],
    ],
)
def test_a_spreadsheet_reads_the_same_however_it_is_saved(read, separator, quoting, top):
    entries = [*TABLE, Entry('一不做,二"不休', 2, "i")]
    rows = [[word, int(count), tag] for word, count, tag, *_ in entries]
    csv.writer(text := io.StringIO(), delimiter=separator, quoting=quoting).writerows(top + rows)
    assert read(text.getvalue()) == entries


@pytest.mark.parametrize(
    "text",
    [
        "id,tag,word,count\n1,nz,云计算,1500\n2,nz,iPhone 15,30\n3,n,C#,3\n",
        "词频\t词语\t词性\n1500\t云计算\tnz\n30\tiPhone 15\tnz\n3\tC#\tn\n",
        ",word,freq,pos\n0,云计算,1500,nz\n,,,\n1,iPhone 15,30,nz\n2,C#,3,n\n",
        'sep=,\nword,count,tag\n云计算,"1,500",nz\niPhone 15,3.0E+01,nz\nC#,３,n\n',
        "word;count;tag\n云计算;1.500,0;nz\niPhone 15;30,0;nz\nC#;3;n\n",
        "```csv\n词语，词频，词性\n云计算，1500，nz\niPhone 15，30，nz\nC#，3，n\n```\n",
    ],
)
def test_columns_and_numbers_are_understood(read, text):
    assert read(text, "words.csv") == read(text) == TABLE


@pytest.mark.parametrize("separator", ",\t")
@pytest.mark.parametrize(
    "text",
    [
        ",word\n0,北京\n1,上海\n",
        ",0\n0,北京\n1,上海\n",
        "词语,情感\n北京,0\n上海,-1\n",
        "城市,库存\n北京,0\n上海,5\n",
        "序号,药品名称\n1,北京\n2,上海\n",
        "城市名录,\n排名,城市\n1,北京\n2,上海\n",
        "编码,城市\nBJ01,北京\nSH01,上海\n",
        "拼音,词语,释义\nbeijing,北京,首都\nshanghai,上海,港口\n",
    ],
)
def test_only_a_header_that_says_so_makes_a_number_a_count(read, text, separator):
    text = text.replace(",", separator)
    assert read(text) == read(text, "words.csv") == [Entry("北京"), Entry("上海")]


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("云计算、大数据、区块链", "the words are in a row"),
        ("云计算，大数据，区块链\n物联网，元宇宙，算力", "the words are in a row"),
        ('["云计算", "大数据"]', "the words are in a row"),
        ("- 云计算\n- 大数据", "opens with a bullet"),
        ("云计算:500\n大数据：20", "follows a colon"),
    ],
)
def test_a_typed_list_in_which_no_word_would_match_is_refused(read, text, problem):
    with pytest.raises(InputError, match=problem):
        read(text)


def test_a_word_with_several_commas_may_be_quoted_or_stand_among_others(read):
    assert read('"鲁、冀、豫"') == [Entry("鲁、冀、豫")]
    assert read("鲁、冀、豫\n云计算") == [Entry("鲁、冀、豫"), Entry("云计算")]


def test_invisible_marks_from_a_web_page_are_no_part_of_a_word(read):
    assert read("云计算\u200b\n\u200e大数据 5") == [Entry("云计算"), Entry("大数据", 5)]


def test_a_title_above_a_list_of_counts_is_no_word(read):
    assert read("我的词表\n\n云计算\t1500\tnz\niPhone 15\t30\tnz\nC#\t3\tn\n") == TABLE


def test_a_number_under_the_heading_of_tags_removes_nothing(read):
    assert read("word,label\n北京,0\n") == [Entry("北京", None, "0")]


@pytest.mark.parametrize(
    "text",
    ["北京,0,ns\n上海,5,ns\n", "0,北京,ns\n1,上海,ns\n", "0\t北京\tns\n1\t上海\tns\n"],
)
def test_numbers_without_a_header_are_left_out_and_one_line_says_so(read, text):
    with pytest.warns(InputWarning, match="words.txt:1: no header") as notices:
        assert read(text) == [Entry("北京", None, "ns"), Entry("上海", None, "ns")]
    assert len(notices) == 1


@pytest.mark.parametrize(
    ("text", "columns"),
    [
        ("序号,药品,厂家\n1,布洛芬,甲厂\n2,头孢,乙厂\n", "序号, 药品, 厂家"),
        ("厂家,药品\n甲厂,布洛芬\n甲厂,头孢\n", "厂家, 药品"),
        ("序号,名目\n1,\n2,\n", "序号, 名目"),
        ("D01\t布洛芬\nD02\t头孢\nD03\t青霉素\n", "D01, 布洛芬"),
    ],
)
def test_a_sheet_whose_word_column_is_in_doubt_is_refused(read, text, columns):
    with pytest.raises(InputError, match=f"which of the columns {columns} holds"):
        read(text)


@pytest.mark.parametrize("line", ["{}. 北京\n", "{}、北京\n", "     {} 北京\n"])
def test_a_numbered_list_is_refused(read, line):
    with pytest.raises(InputError, match="put the word first"):
        read("".join(map(line.format, "123")))


@pytest.mark.parametrize("count", ["125472s", "3?", "#DIV/0!", "1e999", "NaN"])
def test_a_word_with_a_garbled_count_is_kept_and_one_line_says_so(read, count):
    with pytest.warns(InputWarning, match=f"words.txt:2: '{re.escape(count)}'") as notices:
        entries = read(f"土豆\t9\n丁香\t{count}\n八角\t7x\n")
    assert (entries, len(notices)) == ([Entry("土豆", 9), Entry("丁香"), Entry("八角")], 1)


def test_a_count_that_could_be_two_numbers_is_not_guessed(read):
    with pytest.warns(InputWarning, match="fraction or thousands"):
        assert read("word;count\n丁香;1.500\n") == [Entry("丁香")]


def test_zero_in_a_frequency_list_keeps_the_word(read):
    measured = "".join(f"鸟{n}\t{900 - n}\n" for n in range(300))
    with pytest.warns(InputWarning, match="words.txt:301: .*frequency list"):
        assert read(f"{measured}白鹇\t0\n江大桥 0\n")[-2:] == [Entry("白鹇"), Entry("江大桥", 0)]
    assert read("云计算\t9\n江大桥\t0\n")[-1] == Entry("江大桥", 0)


@pytest.mark.filterwarnings("ignore::fstseg.errors.InputWarning")
def test_a_first_row_of_data_is_not_taken_for_a_header(read):
    assert [entry.word for entry in read("词语,n\n名称,9\n词频,8\n类型,7")] == [
        "词语",
        "名称",
        "词频",
        "类型",
    ]


@pytest.mark.parametrize(
    ("row", "problem"),
    [
        ("丙;-1", "not a count"),
        (";5", "no word"),
        ('"丙;5', "quoted cell"),
    ],
)
def test_a_bad_row_names_its_line(read, row, problem):
    with pytest.raises(InputError, match=problem) as caught:
        read(f"word;count\n甲;1\n乙;2\n{row}\n")
    assert caught.value.line == 4


PARTS = ["词", "语", "a", "n", "nz", "LOC", "5", "0", "1.500", ".", "-", "word", "词频", "\0", "`"]
MARKS = [" ", " ", "\t", ",", ";", "/", "|", " | ", "!", "#", '"', "\xa0", ""]
lines = st.lists(st.tuples(st.sampled_from(PARTS), st.sampled_from(MARKS)), max_size=4).map(
    lambda pairs: "".join(mark + part for part, mark in pairs)[len(pairs[0][1]) if pairs else 0 :]
)
texts = st.tuples(
    st.sampled_from(
        ["", "甲\n" * 9, "甲,1\n" * 9, "甲;1\n" * 9, "甲\t1\n" * 9, "id,word,tag\n", "word;count\n"]
    ),
    st.lists(lines | st.text(st.sampled_from("".join(PARTS + MARKS))), max_size=4).map("\n".join),
).map("".join)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(texts)
def test_any_file_gives_sound_entries_with_or_without_the_short_cut(read, text):
    def outcome():
        try:
            with warnings.catch_warnings(action="ignore"):
                return read(f"\ufeff{text}")
        except InputError as error:
            return str(error)

    no_short_cut = re.compile(r"(?P<word>)(?P<count>)(?P<tag>)(?P<late>)(?P<other>.*)\n")
    entries = outcome()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(dictionary, "_usual_line", lambda _: no_short_cut)
        assert outcome() == entries
    for word, count, _, _, pieces in entries if isinstance(entries, list) else ():
        assert word and word == word.strip()
        assert count is None or count >= 0
        assert not pieces or (all(pieces) and "".join(pieces) == word)


@pytest.mark.parametrize("head", ["", "# Rime\n---\nname: mine\nsort: by_weight\n...\n\n"])
@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_rime_dictionary_gives_its_words_and_no_tag_or_removal(read, head, end):
    rows = "云感裤\tyun gan ku\t0\n嗯\tn\t50\n雷军\tlei jun\n唔该\tm4 goi1\t5%\n"
    words = ["云感裤", "嗯", "雷军", "唔该"]
    assert read((head + rows).replace("\n", end)) == [Entry(word) for word in words]


def test_headed_table_with_readings_keeps_its_counts(read):
    text = "词语\t拼音\t词频\n云感裤\tyun gan ku\t7\n雷军\tlei jun\t9\n"
    assert read(text) == [Entry("云感裤", 7), Entry("雷军", 9)]
