"""A model whose tagger is to be trained. It reads the corpus with its own segmenter."""

from dataclasses import replace

from fstseg.annotate.profiles import Profiler
from fstseg.annotate.word_classes import WordClasses
from fstseg.decode import methods
from fstseg.model import taggers
from fstseg.model.model import Model
from fstseg.model.parameters import Parameters
from fstseg.model.taggers import TaggerWeights
from fstseg.model.unpacking import part_of
from fstseg.pipeline import Pipeline
from fstseg.standard import Standard

BATCH = 8  # Sentences in one example.


class Pupil:
    def __init__(self, parameters: Parameters) -> None:
        self._parameters, self.model = parameters, Model.unsaved(parameters)
        self._classes = bytes(part_of(parameters.others, taggers.WORD_CLASSES))
        self.profiler = Profiler(self.model.tables, WordClasses(self._classes))

    def pipeline(self, rules: str | None = None) -> Pipeline:
        scoring = methods.scoring_for(self.model, "full", (), None)
        rewriter = Standard(rules, "training", self.model).rewriter() if rules else None
        return Pipeline(methods.decoder_for(self.model, "full", scoring), rewriter)

    def weights(self, name: str) -> TaggerWeights:
        return TaggerWeights.decode(part_of(self._parameters.others, name))

    def having(self, name: str, weights: TaggerWeights) -> Parameters:
        """The model with new weights, and with the word classes that they were learned on."""
        parts = {name: weights.encode(), taggers.WORD_CLASSES: self._classes}
        return replace(self._parameters, others={**self._parameters.others, **parts})
