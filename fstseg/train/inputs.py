"""Training as `fstseg train` does it: from files of every kind."""

from collections.abc import Sequence

from fstseg.errors import FstsegError, StrPath
from fstseg.files.corpus import holds_names, read_names, read_tagged, require_segmented
from fstseg.files.dictionary import read_dictionary
from fstseg.model.classes import LONGEST_MATCH
from fstseg.model.model import Model
from fstseg.model.parameters import Parameters
from fstseg.train.crf.gold import Corpus
from fstseg.train.crf.vocabulary import WordList
from fstseg.train.kneser_ney import from_arpa
from fstseg.train.own_ngrams import with_ngrams
from fstseg.train.tagger.tag_learner import TaggedText, learn_tags
from fstseg.train.trainer import Options, train

SAMPLE = 2000  # Sentences that are enough to tell whether a file is segmented.


def train_from_files(
    corpora: Sequence[StrPath],
    *,
    lexicons: Sequence[StrPath] = (),
    raw: Sequence[StrPath] = (),
    arpa: StrPath | None = None,
    base: Model | StrPath | None = None,
    encoding: str | None = None,
    options: Options,
) -> Parameters:
    """Files of names among the `corpora` teach kinds; the others teach boundaries and tags."""
    named = [path for path in corpora if holds_names(path, encoding)]
    names = [sentence for path in named for sentence in read_names(path, encoding)]
    tagged = TaggedText()
    sentences = Corpus.joined([_read(p, encoding, tagged) for p in corpora if p not in named])
    lists = [_read_list(path, encoding) for path in lexicons]
    start = None if base is None else Model.load(base).parameters
    ngrams = (
        None
        if arpa is None
        else from_arpa(arpa, (start or Model.load().parameters).folding, encoding)
    )

    if raw:
        from fstseg.train.raw.strategy import train_with_raw

        model = train_with_raw(
            sentences,
            raw,
            encoding=encoding,
            lists=lists,
            ngrams=ngrams,
            base=start,
            options=options,
        )
    elif start and ngrams and not (corpora or lists):
        model = with_ngrams(start, ngrams.pruned(options.most_ngrams).quantized())
    elif sentences or not names:
        model = train(sentences, lists=lists, ngrams=ngrams, base=start, options=options)
    elif start is None:
        raise FstsegError(
            "names teach no word boundaries; add a segmented corpus or --from default"
        )
    elif lists or ngrams is not None:
        raise FstsegError("names alone make no use of --lexicon or --arpa; add a segmented corpus")
    else:
        model = start
    if names:
        from fstseg.train.tagger.name_learner import learn_names

        model = learn_names(model, names)
    return learn_tags(model, tagged) if tagged.labels else model


def _read_list(path: StrPath, encoding: str | None) -> WordList:
    """A user dictionary may serve: what it removes or splits is not listed."""
    words: dict[str, tuple[float | None, str | None]] = {}
    for entry in read_dictionary(path, encoding, LONGEST_MATCH):
        if entry.count == 0 or entry.pieces:
            words.pop(entry.word, None)
        else:
            words[entry.word] = entry.count, entry.tag
    return words


def _read(path: StrPath, encoding: str | None, tagged: TaggedText) -> Corpus:
    corpus = Corpus.of(tagged.keeping(read_tagged(path, encoding)))
    require_segmented(path, list(corpus[:: len(corpus) // SAMPLE + 1]))
    return corpus
