"""Where a model runs, and in which precision."""

import warnings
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


def mixed_precision(device: torch.device, enabled: bool, on_cpu: bool = False) -> torch.autocast:
    """16-bit products on a GPU and, if asked, in training on a CPU that has them built in."""
    if not torch.is_grad_enabled():
        return torch.autocast(device.type, torch.float16, enabled and is_accelerator(device))
    # Gradients need bfloat16's range; without them, float16 is the more exact.
    able = device.type == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False)
    if device.type == "cpu" and on_cpu:
        able = torch.cpu.get_capabilities().get("avx512_bf16", False)
    return torch.autocast(device.type, torch.bfloat16, enabled and able)
