"""Where a model runs, and in which precision."""

import torch


def best_device() -> torch.device:
    if torch.cuda.is_available():
        return torch.device("cuda")
    return torch.device("mps" if torch.backends.mps.is_available() else "cpu")


def mixed_precision(device: torch.device, enabled: bool = True) -> torch.autocast:
    """16-bit products, where the device has them. A CPU reads in float32 or int8 instead."""
    # Gradients need bfloat16's range; without them, float16 is the more exact.
    if torch.is_grad_enabled():
        return torch.autocast(device.type, torch.bfloat16, enabled and _has_bfloat16(device))
    return torch.autocast(device.type, torch.float16, enabled and is_accelerator(device))


def is_accelerator(device: torch.device) -> bool:
    return device.type != "cpu"


def _has_bfloat16(device: torch.device) -> bool:
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return device.type == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_bf16"))
