"""A corpus and a model's features, put together for the kernel to train."""

from fstseg.model.parameters import CharacterWeights, Parameters
from fstseg.model.parts import Array
from fstseg.model.scoring import Scoring
from fstseg.train.crf.descent import Problem
from fstseg.train.crf.features import CharacterFeatures, Derivations, Weights
from fstseg.train.crf.gold import Corpus
from fstseg.train.crf.shards import read_examples
from fstseg.train.crf.vocabulary import Vocabulary


class Objective:
    """The weights start as those of `model` and `scoring`.

    `model` names every character of the corpus, and lists the words of `vocabulary` in order.
    """

    def __init__(
        self,
        model: Parameters,
        scoring: Scoring,
        vocabulary: Vocabulary,
        corpus: Corpus,
        synthetic: Corpus,
    ) -> None:
        examples, weights = read_examples(model, corpus, synthetic, scoring.left_out), Weights()
        priors = {name: c for name, c in scoring.machines.items() if name not in scoring.left_out}
        self.shards, self._scoring = examples.shards, scoring
        self.characters = CharacterFeatures(
            model.characters, scoring.open_word, examples.pairs, weights
        )
        self._derivations = Derivations(examples, vocabulary, model.machines, priors, weights)
        self._priors = weights.array()

    def problem(
        self, rate: float, l2: float, crossing_margin: float, gluing_margin: float
    ) -> Problem:
        return Problem(
            self._priors,
            self.characters.characters.min(),
            self.characters.pairs.min(),
            self._derivations.table,
            self._derivations.features,
            rate,
            l2,
            crossing_margin,
            gluing_margin,
        )

    def read(self, weights: Array) -> tuple[CharacterWeights, Array, Scoring]:
        """The weights of the characters, the cost of each word, and the rest."""
        scoring = self._scoring._replace(
            open_word=self.characters.read_open_word(weights),
            machines=self._derivations.read_classes(weights),
        )
        return self.characters.read(weights), self._derivations.read_words(weights), scoring
