"""Our neural baselines for PSAN, on the same words, units and trainer."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from emocause.nn.layers import BiLSTM, padding_mask
from emocause.psan.detector import Detector, Layout, Output
from emocause.psan.network import PSAN
from emocause.psan.settings import DetectorSettings


class HierarchicalLSTM(Detector):
    """After Son et al. (2018): a BiLSTM over each unit's words, and another over the units."""

    def __init__(self, settings: DetectorSettings, vocabulary: Sequence[str]) -> None:
        super().__init__(settings, vocabulary)
        both_ways = 2 * settings.width
        self.levels = nn.ModuleList(BiLSTM(size, both_ways) for size in (settings.width, both_ways))
        self.classify = nn.Linear(both_ways, 1)

    def judge(self, words: Tensor, layout: Layout) -> Output:
        states = words[layout.real_words]
        for level, lengths in enumerate(
            [layout.members.sum(2)[layout.real_units], layout.real_units.sum(1)]
        ):
            rows = pad_sequence(states.split(lengths.tolist()), batch_first=True)
            states, attention = self.summarise(level, rows, lengths)
        return Output(self.classify(self.dropout(states))[:, 0], attention)

    def summarise(self, level: int, rows: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor | None]:
        return BiLSTM.final(self.levels[level], rows, lengths), None  # type: ignore[arg-type]


class HierarchicalAttention(HierarchicalLSTM):
    """After Yang et al. (2016): each level is pooled by attention."""

    def __init__(self, settings: DetectorSettings, vocabulary: Sequence[str]) -> None:
        super().__init__(settings, vocabulary)
        size = 2 * settings.width
        self.scorers = nn.ModuleList(
            nn.Sequential(nn.Linear(size, size), nn.Tanh(), nn.Linear(size, 1, bias=False))
            for _ in self.levels
        )

    def summarise(self, level: int, rows: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor | None]:
        states = self.levels[level](rows, lengths)
        logits = self.scorers[level](states)[..., 0].masked_fill(~padding_mask(lengths), -torch.inf)
        pooled = (logits.softmax(1)[:, None] @ states)[:, 0]
        return pooled, nn.functional.pad(logits, (1, 0), value=-torch.inf)


NETWORKS: dict[str, type[Detector]] = {
    "psan": PSAN,
    "lstm": HierarchicalLSTM,
    "attention": HierarchicalAttention,
}
