"""The one trainer: Adam on a schedule, an epoch chosen on development data, and a checkpoint."""

import copy
import math
import time
import zlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Generic, Literal, TypeVar

import torch
from torch import Tensor, nn
from tqdm import tqdm

from emocause.errors import EmocauseError
from emocause.paths import atomically

SECONDS_BETWEEN_CHECKPOINTS = 180

Batch = TypeVar("Batch", bound=Sequence[Any])
# "best" takes the latest of equals. "best or start" also scores the model as it came, as epoch 0.
Keep = Literal["best", "first best", "best or start", "last"]
Rate = Callable[[int, int], float]  # steps done and steps to an epoch → the learning rate's factor


@dataclass(frozen=True)
class Epoch:
    number: int
    losses: dict[str, float]  # by name, the mean over the items of its batches
    development_f1: float
    cpu_seconds: float = field(default=0.0, compare=False)  # of its updates, over any resumptions

    def to_dict(self) -> dict[str, Any]:
        """The row that records and saved models hold."""
        scores = {"development_f1": self.development_f1, "cpu_seconds": self.cpu_seconds}
        return {"number": self.number, **self.losses, **scores}

    @classmethod
    def from_dict(cls, row: Mapping[str, Any]) -> "Epoch":
        rest = dict(row)
        return cls(rest.pop("number"), rest, rest.pop("development_f1"), rest.pop("cpu_seconds", 0))


def kept_epoch(history: Sequence[Epoch], keep: Keep = "best") -> Epoch:
    if keep == "last":
        return history[-1]
    ordered = history if keep == "first best" else history[::-1]
    return max(ordered, key=lambda epoch: epoch.development_f1)


def warm_up_then_decay(epochs: int, warmup: float) -> Rate:
    """Up from zero over the share `warmup` of all steps, and down to zero over the rest."""

    def rate(step: int, per_epoch: int) -> float:
        steps = epochs * per_epoch
        rising = int(warmup * steps)
        return step / rising if step < rising else (steps - step) / (steps - rising)

    return rate


def seconds_spent(checkpoint: Path) -> float:
    """The wall time of the training that led to a checkpoint, over all its sittings."""
    if not checkpoint.exists():
        return 0.0
    return float(torch.load(checkpoint, map_location="cpu", mmap=True).get("seconds", 0))


@dataclass
class _Progress:
    history: list[Epoch] = field(default_factory=list)
    kept: dict[str, Tensor] = field(default_factory=dict)  # the weights of the epoch to keep
    batches_done: int = 0  # this and the rest, in the epoch under way
    cpu_seconds: float = 0.0
    losses: dict[str, Tensor] = field(default_factory=dict)


@dataclass
class Trainer(Generic[Batch]):
    model: nn.Module
    batches: Callable[[int], Sequence[Batch]]  # those of an epoch, which counts from 1
    backward: Callable[[Batch], Mapping[str, Tensor]]  # adds gradients; gives the summed losses
    score: Callable[[], float]  # on development data
    groups: list[dict[str, Any]]  # each has "params" and "lr"
    epochs: int
    rate: Rate = field(default=lambda step, per_epoch: 1.0)
    clip: float | None = None  # the longest that a gradient may be
    patience: int | None = None  # stop after this many epochs without a better score
    keep: Keep = "best"
    seed: int | None = None  # for dropout; None leaves torch's generator as it is
    compact: bool = False  # whether a checkpoint rounds Adam's moments to 16 bits
    run_key: str = ""  # its data and settings, so that no other run resumes from its checkpoint

    def run(
        self,
        progress: bool = False,
        checkpoint: Path | None = None,
        after_epoch: Callable[[Epoch], None] | None = None,
    ) -> list[Epoch]:
        """Train, and leave the model at the epoch to keep. It resumes from a `checkpoint`."""
        self._optimiser = torch.optim.Adam([dict(group) for group in self.groups], fused=True)
        self._began = time.monotonic()
        state = self._restore(checkpoint) if checkpoint and checkpoint.exists() else _Progress()
        if self.keep == "best or start" and not state.history:
            start = Epoch(0, {}, self.score())
            state = _Progress([start], copy.deepcopy(self.model.state_dict()))
        while not self._finished(state.history):
            epoch = self._epoch(state, progress, checkpoint)
            history = [*state.history, epoch]
            improved = self.keep != "last" and kept_epoch(history, self.keep) is epoch
            kept = copy.deepcopy(self.model.state_dict()) if improved else state.kept
            state = _Progress(history, kept)
            if after_epoch:
                after_epoch(epoch)
            if checkpoint:
                self._save(checkpoint, state)
        if state.kept:
            self.model.load_state_dict(state.kept)
        self.model.eval()
        return state.history

    def _epoch(self, state: _Progress, progress: bool, checkpoint: Path | None) -> Epoch:
        number = state.history[-1].number + 1 if state.history else 1
        if self.seed is not None and not state.batches_done:
            torch.manual_seed(self.seed * 1000 + number)
        batches, saved_at = self.batches(number), time.monotonic()
        with tqdm(
            desc=f"epoch {number}/{self.epochs}",
            total=len(batches),
            initial=state.batches_done,
            unit="batch",
            disable=not progress,
        ) as bar:
            self.model.train()
            for batch in batches[state.batches_done :]:
                started, step = (
                    time.process_time(),
                    (number - 1) * len(batches) + state.batches_done,
                )
                for name, loss in self._update(batch, self.rate(step, len(batches))).items():
                    state.losses[name] = loss.detach().cpu() + state.losses.get(name, 0)
                state.cpu_seconds += time.process_time() - started
                state.batches_done += 1
                bar.update()
                if checkpoint and time.monotonic() - saved_at >= SECONDS_BETWEEN_CHECKPOINTS:
                    self._save(checkpoint, state)
                    saved_at = time.monotonic()
            items = sum(map(len, batches))
            losses = {name: (total / items).item() for name, total in state.losses.items()}
            self.model.eval()
            f1 = self.score()
            bar.set_postfix_str(f"loss {sum(losses.values()):.3f}, development F1 {f1:.3f}")
        return Epoch(number, losses, f1, round(state.cpu_seconds, 2))

    def _update(self, batch: Batch, rate: float) -> Mapping[str, Tensor]:
        for group, given in zip(self._optimiser.param_groups, self.groups, strict=True):
            group["lr"] = given["lr"] * rate
        self._optimiser.zero_grad()
        losses = self.backward(batch)
        if self.clip is not None:
            nn.utils.clip_grad_norm_(self.model.parameters(), self.clip)
        self._optimiser.step()
        return losses

    def _finished(self, history: list[Epoch]) -> bool:
        best: Keep = "best" if self.keep == "last" else self.keep
        done = history[-1].number if history else 0
        stale = done - kept_epoch(history, best).number if history else 0
        return done >= self.epochs or stale >= (self.patience or math.inf)

    def _save(self, checkpoint: Path, state: _Progress) -> None:
        on_gpu = next(self.model.parameters()).is_cuda
        optimiser = self._optimiser.state_dict()
        if self.compact:
            optimiser["state"] = {
                at: {name: x.bfloat16() if x.dim() else x for name, x in moments.items()}
                for at, moments in optimiser["state"].items()
            }
        saved = {
            "run": zlib.crc32(self.run_key.encode()),
            "model": self.model.state_dict(),
            "optimiser": optimiser,
            "progress": vars(state) | {"history": [each.to_dict() for each in state.history]},
            "seconds": time.monotonic() - self._began,
            # With dropout's random state, a resumed run is the run that was interrupted.
            "random": (torch.get_rng_state(), torch.cuda.get_rng_state_all() if on_gpu else []),
        }
        with atomically(checkpoint) as scratch:
            torch.save(saved, scratch)

    def _restore(self, checkpoint: Path) -> _Progress:
        try:
            saved = torch.load(checkpoint, map_location="cpu")
        except Exception as error:  # unpickling fails in many ways
            raise EmocauseError(f"{checkpoint} is not a checkpoint, or is damaged") from error
        if saved.get("run") != zlib.crc32(self.run_key.encode()):
            raise EmocauseError(f"{checkpoint} is of a run with other texts or settings")
        self.model.load_state_dict(saved["model"])
        self._optimiser.load_state_dict(saved["optimiser"])
        torch.set_rng_state(saved["random"][0])
        torch.cuda.set_rng_state_all(saved["random"][1])
        self._began -= saved.get("seconds", 0)
        history = list(map(Epoch.from_dict, saved["progress"]["history"]))
        return _Progress(**saved["progress"] | {"history": history})
