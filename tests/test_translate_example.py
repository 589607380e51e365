"""The pieces of examples/translate, on a few sentence pairs aligned here."""

import lzma
import math

import pytest

pynini = pytest.importorskip("pynini")

from examples.translate import corpus, exports, phrases, scoring, translator  # noqa: E402


def aligned(chinese, english):
    """Word for word, in order."""
    source, target = tuple(chinese.split()), tuple(english.split())
    return phrases.Aligned(source, target, {(i, i) for i in range(len(source))})


TRAINING = [
    aligned("我们 研究 生命", "we study life"),
    aligned("他们 喜欢 茶", "they like tea"),
    aligned("我们 喜欢 猫", "we like cats"),
    aligned("电 视", "electric sight"),
]


def translator_of(text, source):
    table = phrases.phrase_table(phrases.extract(TRAINING), [text])
    return translator.Translator(table, [sentence.target for sentence in TRAINING], [source])


def translate(text, source):
    (translation,) = translator_of(text, source).translate(translator.Weights())
    return translation


def test_no_source_is_on_two_sides_of_the_split(tmp_path):
    rows = [
        "I don't know.\t我不知道。",
        "No idea!\t我不知道！",
        "Cats.\t貓",
        "A cat.\t猫",
        "Tea\t茶",
    ]
    path = tmp_path / "pairs.tsv.xz"
    path.write_bytes(lzma.compress("".join(f"{row}\tcredit\n" for row in rows).encode()))
    pairs = corpus.read_pairs(path, {ord("貓"): ord("猫")})
    assert pairs[0].english == ("i", "do", "n't", "know", ".")
    sides = [{pair.chinese[0] for pair in side} for side in corpus.split(pairs, dev=1, test=1)]
    assert sorted(map(list, sides)) == [["我"], ["猫"], ["茶"]]


def test_a_doubtful_link_stays_only_if_it_aligns_a_new_word():
    sure = {(0, 0), (1, 1)}
    assert phrases.symmetrize(sure | {(1, 2), (4, 0)}, sure | {(0, 1), (5, 5)}) == sure | {
        (1, 2),
        (5, 5),
    }


def test_no_link_leaves_a_phrase():
    sentence = phrases.Aligned(tuple("甲乙丙"), tuple("abc"), {(0, 0), (1, 2), (2, 1)})
    found = {("".join(s), "".join(t)) for s, t, _ in phrases.extract([sentence])}
    assert found == {("甲", "a"), ("乙", "c"), ("丙", "b"), ("乙丙", "bc"), ("甲乙丙", "abc")}


def test_bigram_probabilities_sum_to_one():
    symbols = pynini.SymbolTable()
    symbols.add_symbol("<eps>")
    fst = translator.bigram_acceptor([sentence.target for sentence in TRAINING], symbols)

    def next_words(state):
        """Each word's probability by its cheapest way, with 0 for the end of the sentence."""
        own = {0: math.exp(-float(fst.final(state)))}
        backed_off = {}
        for arc in fst.arcs(state):
            p = math.exp(-float(arc.weight))
            if arc.ilabel:
                own[arc.ilabel] = p
            else:
                backed_off = {word: p * q for word, q in next_words(arc.nextstate).items()}
        return {word: max(own.get(word, 0), backed_off.get(word, 0)) for word in own | backed_off}

    for state in fst.states():
        assert sum(next_words(state).values()) == pytest.approx(1, abs=1e-4)


def test_phrases_recombine_and_unknown_words_are_copied():
    assert translate("他们研究猫", exports.chain(("他们", "研究", "猫"))) == "they study cats"
    assert translate("他们研究[狗", exports.chain(("他们", "研究", "[", "狗"))) == "they study [ 狗"


def test_a_mixed_lattice_gets_round_a_word_that_the_table_lacks():
    text = "他们喜欢电视"
    (words,) = exports.segmented([text])
    (lattice,) = exports.lattices([text], "--beam", "0", "--mix", exports.CHARACTERS)
    assert translate(text, exports.chain(words)) == "they like 电视"
    assert translate(text, lattice) == "they like electric sight"


def test_tuning_scales_the_weights_of_a_lattice_until_they_choose_the_right_path():
    right, wrong = tuple("abcd"), tuple("efgh")
    table = [phrases.Phrase(("甲",), right, 2, 0, 0), phrases.Phrase(("乙",), wrong, 0, 0, 0)]
    system = translator.Translator(table, [right, wrong], [((("甲", 0, 1), ("乙", -8, 1)),)])
    assert list(system.translate(translator.Weights())) == ["e f g h"]
    weights = scoring.tune(system, scoring.bleu([corpus.Pair("甲", right)]))
    assert (list(system.translate(weights)), weights.lattice) == (["a b c d"], 0.4)


def test_tuning_finds_weights_that_give_the_reference():
    right, wrong = tuple("abcd"), tuple("efgh")
    table = [phrases.Phrase(("茶",), right, 1, 0, 0), phrases.Phrase(("茶",), wrong, 0, 2, 0)]
    system = translator.Translator(table, [right, wrong], [exports.chain(("茶",))])
    assert list(system.translate(translator.Weights())) == ["e f g h"]
    weights = scoring.tune(system, scoring.bleu([corpus.Pair("茶", right)]))
    assert list(system.translate(weights)) == ["a b c d"]


def test_a_row_is_the_mean_over_the_runs_and_is_compared_with_the_first():
    right, wrong = ["they like green tea"], ["他们 喜欢 绿 茶"]
    metric = scoring.bleu([corpus.Pair("他们喜欢绿茶", tuple(right[0].split()))])
    good, bad = (scoring.Result.of(each, metric, translator.Weights()) for each in (right, wrong))
    rows = scoring.markdown({("One", "Words"): [bad, bad], ("One", "Lattice"): [good, bad]})
    assert list(rows)[3] == "| One | Lattice | 50.00 | +50.00 | 100.00 0.00 | 0.1 0.1 | 2 |"
