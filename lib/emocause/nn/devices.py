"""Where a model runs, and in which precision."""

import warnings
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import cache

import torch

from emocause.errors import EmocauseError


def choose_device(name: str | None = None) -> torch.device:
    """The device of this name, such as "cpu", "cuda:1" or "mps"; without one, the best."""
    if name is None:
        return best_device()
    if fault := _fault(name):
        raise EmocauseError(
            f"cannot use the device {name!r}; choose another, such as 'cpu' (--device). ({fault})"
        )
    return torch.device(name)


@cache
def best_device() -> torch.device:
    name = "cuda" if torch.cuda.is_available() else "mps" if torch.mps.is_available() else "cpu"
    if fault := _fault(name):
        warnings.warn(f"torch cannot use this GPU, so the CPU is used. ({fault})", stacklevel=2)
        name = "cpu"
    return torch.device(name)


def _fault(name: str) -> str | None:
    """Torch reports an old card as available, and fails only when it is given work."""
    try:
        torch.ones(1, device=name).add(1).item()
    except (RuntimeError, AssertionError, ImportError, TypeError) as error:
        return str(error).partition("\n")[0][:200] or repr(error)
    return None


def is_accelerator(device: torch.device) -> bool:
    return device.type != "cpu"


def has_bfloat16(device: torch.device) -> bool:
    """Built in, as emulating it is slower than float32."""
    if device.type == "cuda":
        return torch.cuda.get_device_capability(device)[0] >= 8
    return device.type == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def training_precision(device: torch.device) -> AbstractContextManager[object]:
    """Products in bfloat16 while gradients are taken, on a device that has it."""
    quick = torch.is_grad_enabled() and has_bfloat16(device)
    return torch.autocast(device.type, torch.bfloat16) if quick else nullcontext()


@contextmanager
def seeded(seed: int) -> Iterator[None]:
    """For building a model on the CPU. The caller's generators, a GPU's too, stay as they were."""
    with torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(seed)
        yield
