"""The teacher's network: BERT, with a head for each layer of labels. It uses a GPU if there is one.

This is the only module that needs torch and transformers.
"""

import random
from collections.abc import Iterator, Sequence, Sized

import torch
from torch import Tensor, nn
from tqdm import tqdm
from transformers import AutoTokenizer, BertModel

from fstseg.model.parts import Array
from recipe.layers import LAYERS, Example
from recipe.sources import fold

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
LOSS_WEIGHTS = {"place": 1.0, "tag": 0.5, "ud_place": 0.5, "ud_tag": 0.25, "name": 1.0}
UNLABELLED = -100  # The target that torch's losses skip.
LONGEST = 250  # Characters of an example that are learned from.

RATE, HEAD_RATE = 6e-5, 1e-3
WARM_UP = 0.06  # The share of steps over which the rate rises; then it falls to zero.
MASKED = 0.05  # The share of characters hidden in training, so that their context counts.
TRAINING_BATCH = 2_000  # Characters, padding included.
LABELLING_BATCH = 120_000 if DEVICE == "cuda" else 4_000

# BERT's vocabulary lacks these marks, but has their near twins.
TWINS = str.maketrans("“”‘’—…", "「」『』─⋯")


def batches(texts: Sequence[Sized], size: int) -> Iterator[list[int]]:
    """Indexes of texts of like length, so that little of a batch is padding."""
    batch: list[int] = []
    for index in sorted(range(len(texts)), key=lambda index: len(texts[index])):
        if batch and (len(batch) + 1) * (len(texts[index]) + 2) > size:
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch


def _padded(rows: Sequence[list[int]], padding: int) -> Tensor:
    width = max(map(len, rows))
    return torch.tensor([row + [padding] * (width - len(row)) for row in rows], device=DEVICE)


class Network(nn.Module):
    def __init__(self, pretrained: str, seed: int) -> None:
        """`pretrained` is the name of a BERT on Hugging Face, or its folder."""
        super().__init__()
        torch.manual_seed(seed)
        self.generator = random.Random(seed)
        self.vocabulary: dict[str, int] = AutoTokenizer.from_pretrained(pretrained).get_vocab()
        self.bert = BertModel.from_pretrained(pretrained, add_pooling_layer=False)
        self.bert.embeddings.word_embeddings.requires_grad_(False)
        labels = sum(map(len, LAYERS.values()))
        self.heads = nn.Sequential(nn.Dropout(0.1), nn.Linear(self.bert.config.hidden_size, labels))
        self.to(DEVICE)

    def forward(self, texts: Sequence[str]) -> dict[str, Tensor]:
        """For each layer, the score of [text, character, label]."""
        unknown, padding = self.vocabulary["[UNK]"], self.vocabulary["[PAD]"]
        symbols = (["[CLS]", *self._masked(fold(text).translate(TWINS)), "[SEP]"] for text in texts)
        ids = _padded([[self.vocabulary.get(s, unknown) for s in row] for row in symbols], padding)
        with torch.autocast(DEVICE, torch.bfloat16, enabled=DEVICE == "cuda"):
            hidden = self.bert(ids, attention_mask=ids != padding).last_hidden_state
            scores = self.heads(hidden[:, 1:-1]).float()
        return dict(zip(LAYERS, scores.split(list(map(len, LAYERS.values())), -1), strict=True))

    def _masked(self, text: str) -> Sequence[str]:
        if not self.training:
            return text
        return ["[MASK]" if self.generator.random() < MASKED else c for c in text]

    def fit(self, epochs: Sequence[Sequence[Example]], rate: float = RATE) -> None:
        steps: list[list[Example]] = []
        for epoch in epochs:
            examples = [each[:LONGEST] for each in self.generator.sample(epoch, len(epoch))]
            groups = [[examples[i] for i in group] for group in batches(examples, TRAINING_BATCH)]
            steps += self.generator.sample(groups, len(groups))
        heads = {"params": self.heads.parameters(), "lr": max(HEAD_RATE, rate)}
        optimizer = torch.optim.AdamW([{"params": self.bert.parameters()}, heads], rate)
        schedule = torch.optim.lr_scheduler.LambdaLR(
            optimizer, lambda step: min((step + 1) / len(steps) / WARM_UP, 1 - step / len(steps))
        )
        self.train()
        for batch in tqdm(steps, "training", mininterval=10):
            scores = self(["".join(c.text for c in each) for each in batch])
            losses = [LOSS_WEIGHTS[layer] * _loss(scores[layer], batch, layer) for layer in LAYERS]
            torch.autograd.backward(torch.stack(losses).sum())
            nn.utils.clip_grad_norm_(self.parameters(), 1.0)
            optimizer.step()
            schedule.step()
            optimizer.zero_grad()
        self.eval()


@torch.inference_mode()
def probabilities(networks: Sequence[Network], texts: Sequence[str]) -> list[dict[str, Array]]:
    """For each text and layer, the networks' mean probability of [character, label]."""
    found: list[dict[str, Array]] = [{} for _ in texts]
    for batch in batches(texts, LABELLING_BATCH):
        scores = [network([texts[index] for index in batch]) for network in networks]
        for layer in LAYERS:
            mean = torch.stack([each[layer].softmax(-1) for each in scores]).mean(0).cpu().numpy()
            for index, rows in zip(batch, mean, strict=True):
                found[index][layer] = rows[: len(texts[index])]
    return found


def _loss(scores: Tensor, batch: Sequence[Example], layer: str) -> Tensor:
    """Summed over a nominal batch, so that a batch with few labels counts for little."""
    number = {label: n for n, label in enumerate(LAYERS[layer])}
    rows = [[number.get(getattr(c, layer), UNLABELLED) for c in each] for each in batch]
    targets = _padded(rows, UNLABELLED).flatten()
    loss = nn.functional.cross_entropy(scores.flatten(0, 1), targets, reduction="sum")
    return loss / TRAINING_BATCH
