"""Give a trained model another G, with no corpus: `fstseg train --from MODEL --arpa FILE`."""

from dataclasses import replace

import numpy as np
import regex

from fstseg.model.character_costs import CharacterCosts
from fstseg.model.ngrams import SPECIAL_TOKENS, NgramModel
from fstseg.model.parameters import Lexicon, Parameters
from fstseg.model.scoring import BAND, NEVER, TICKS
from fstseg.train.generative import ngram_scoring

LEAST_SCALE = TICKS // 10  # For a model that was trained to give its G no say.
_NEW_WORD = regex.compile(rf"\p{{Script=Han}}{{1,{BAND}}}")  # Others are the classes' to spell.


def with_ngrams(model: Parameters, ngrams: NgramModel) -> Parameters:
    """The learned weights stay. The unigram costs of words and classes follow the new G."""
    full = model.scoring("full")
    scorings = {
        "full": full._replace(ngram_scale=full.ngram_scale or LEAST_SCALE),
        "ngram": ngram_scoring(model.machines, full, ngrams),
    }
    lexicon = _lexicon_for(model, ngrams)
    return replace(
        model, ngrams=ngrams, lexicon=lexicon, scorings={**model.scorings, **scorings}, origin={}
    )


def _lexicon_for(model: Parameters, ngrams: NgramModel) -> Lexicon:
    """G can weigh only listed words, so its new ones are listed, at what the open word cost."""
    old, characters = model.lexicon, CharacterCosts(model)
    tokens = zip(ngrams.vocabulary, ngrams.priors.tolist(), strict=True)
    priors = {token: prior for token, prior in tokens if token not in SPECIAL_TOKENS}
    new = sorted(filter(_NEW_WORD.fullmatch, priors.keys() - set(old.words)))
    open_word = model.scorings["full"].open_word
    spelled = [
        open_word.of(len(word)) + characters.read(list(word), True).spelling(0, len(word))
        for word in new
    ]
    surprisals = [
        cost if cost == NEVER - 1 else priors.get(word, cost)  # A removed word stays removed.
        for word, cost in zip(old.words, old.surprisals.tolist(), strict=True)
    ]
    return Lexicon(
        old.words + new,
        old.kinds + ["word"] * len(new),
        np.append(old.costs, np.clip(spelled, 1 - NEVER, NEVER - 1)).astype(np.int16),
        np.array(surprisals + [priors[word] for word in new], np.int16),
    ).common_first()
