"""A matrix product in 8-bit integers, for x86 processors.

Each token has a scale of its own, so its result does not depend on the rest of the batch.
"""

from contextlib import suppress
from functools import cache
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from emocause.nn.devices import seeded

# oneDNN keeps a kernel for each number of rows, of up to 5 MB, so only a few numbers are used.
MOST_ROWS, ROW_STEP = 256, 32
OUTLIERS = 7


def available() -> bool:
    return largest_weight() is not None


@cache
@torch.no_grad()
def largest_weight() -> int | None:
    """The largest whole weight with which int8 products come out right here, by trying them.

    Without VNNI their sums overflow, unless the weights keep to 7 bits. And torch's operators for
    them are private, and may change.
    """
    if torch.backends.cpu.get_cpu_capability() not in ("AVX2", "AVX512"):
        return None
    with seeded(0):
        linear, inputs = nn.Linear(64, 64), torch.rand(ROW_STEP, 64) - 0.5
    with suppress(AttributeError, RuntimeError, TypeError):
        for largest in (127, 63):
            error = Int8Linear(linear, inputs, largest)(inputs) - linear(inputs)
            if error.norm() < 0.02 * linear(inputs).norm():
                return largest
    return None


class Int8Linear(nn.Module):
    """`linear`, to within about 1%, for inputs like `typical`.

    A few of an encoder's channels are far larger than the rest, and would take all 8 bits. So
    inputs are centred and rescaled by channel, which the weights undo (Xiao et al., 2023), and
    the channels that still stand out most stay in float32 (Dettmers et al., 2022).
    """

    def __init__(self, linear: Any, typical: Tensor, largest: int | None = None) -> None:
        super().__init__()
        centre, spread = typical.mean(0), typical.std(0)
        # NumPy is several times as fast down the columns, and every start waits for this.
        weight = linear.weight.detach().numpy()
        norms = torch.from_numpy(np.sqrt(np.einsum("ij,ij->j", weight, weight)))
        # The mean spread stands in for channels that the typical inputs happened not to use.
        stretch = ((spread + 2 * spread.mean()) / norms.clamp(min=1e-6)).sqrt()
        self.outliers = ((typical - centre).abs().amax(0) / stretch).topk(OUTLIERS).indices
        self.gain = (1 / stretch).index_fill(0, self.outliers, 0)
        self.shift = -centre * self.gain
        self.bias = linear(centre.index_fill(0, self.outliers, 0))
        kept = stretch.index_fill(0, self.outliers, 0)
        # By a few rows, since getting new memory for them all takes longer than the arithmetic.
        largest = largest or largest_weight() or 127
        blocks = [_rounded(rows * kept, largest) for rows in linear.weight.split(128)]
        whole, self.scales, sums = map(torch.cat, zip(*blocks, strict=True))
        self.packed = torch.ops.onednn.qlinear_prepack(whole, None)
        self.zeros = torch.zeros(len(whole), dtype=torch.long)
        # The last row multiplies a token's lowest value, from which its integers count.
        self.float_weight = torch.cat([linear.weight[:, self.outliers].T, sums[None]])

    def forward(self, inputs: Tensor) -> Tensor:
        outputs = inputs.new_empty(len(inputs), len(self.bias))
        for given, made in zip(inputs.split(MOST_ROWS), outputs.split(MOST_ROWS), strict=True):
            rows, even = len(given), torch.addcmul(self.shift, given, self.gain)
            low = even.amin(1, keepdim=True)
            steps = (even.amax(1, keepdim=True) - low).clamp_(min=1e-12).div_(255)
            whole = torch.empty(-(-rows // ROW_STEP) * ROW_STEP, even.shape[1], dtype=torch.uint8)
            # Casting rounds down, and is three times as fast by way of int16.
            whole[:rows] = even.sub_(low - steps / 2).div_(steps).short()
            floats = given.new_zeros(len(whole), OUTLIERS + 1)
            floats[:rows] = torch.cat([given[:, self.outliers], low], 1) / steps
            torch.addcmul(self.bias, self._product(whole, floats)[:rows], steps, out=made)
        return outputs

    def _product(self, whole: Tensor, floats: Tensor) -> Tensor:
        weights = self.packed, self.scales, self.zeros
        product: Tensor = torch.ops.onednn.qlinear_pointwise(
            whole, 1.0, 0, *weights, None, 1.0, 0, torch.float32, "none", [], ""
        )
        # In blocks of one shape, so that a row is rounded alike however many rows there are.
        blocks = floats.unflatten(0, (-1, ROW_STEP))
        product.unflatten(0, (-1, ROW_STEP)).baddbmm_(
            blocks, self.float_weight.expand(len(blocks), -1, -1)
        )
        return product


def _rounded(weight: Tensor, largest: int) -> tuple[Tensor, Tensor, Tensor]:
    """Its rows as whole numbers, the scale of each, and the sum of each once it is rounded."""
    scales = torch.maximum(weight.amax(1), -weight.amin(1)).clamp(min=1e-12) / largest
    whole = weight.div_(scales[:, None]).round_()
    return whole.to(torch.int8), scales, whole.sum(1) * scales
