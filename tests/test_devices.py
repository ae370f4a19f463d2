import pytest
import torch

from emocause import EmocauseError, Explainer, Extractor, evaluate
from emocause.nn import devices
from emocause.text.samples import sample_file


@pytest.fixture
def old_card(monkeypatch):
    """A GPU that torch reports, and that fails at its first work."""
    ones = torch.ones

    def failing(*size, device=None, **options):
        if str(device).startswith("cuda"):
            raise RuntimeError("CUDA error: no kernel image is available\nMore advice")
        return ones(*size, device=device, **options)

    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch, "ones", failing)
    monkeypatch.setattr(devices, "best_device", devices.best_device.__wrapped__)


def test_a_gpu_that_cannot_work_is_passed_over_with_a_warning(old_card):
    with pytest.warns(UserWarning, match="CPU is used.*no kernel image"):
        assert devices.choose_device().type == "cpu"


@pytest.mark.parametrize(
    "call",
    [
        lambda: Extractor.load("en-novels", device="cuda"),
        lambda: Explainer.load(device="cuda"),
        lambda: evaluate(sample_file("en"), model="en-novels", device="cuda"),
    ],
    ids=["extract", "explain", "evaluate"],
)
def test_asking_for_that_gpu_blames_it_and_not_the_model(old_card, call):
    with pytest.raises(EmocauseError, match=r"^cannot use the device 'cuda'.*no kernel image"):
        call()


@pytest.mark.parametrize("command", ["extract", "evaluate", "explain", "train"])
def test_each_command_takes_a_device(cli, tmp_path, command):
    options = {"explain": [], "train": ["--start-from", "en-novels", "--output", tmp_path / "new"]}
    given = options.get(command, ["--model", "en-novels"])
    status, _, error = cli(command, sample_file("en"), *given, "--device", "gpu")
    assert status == 1
    assert "cannot use the device 'gpu'" in error


def test_a_frozen_encoder_follows_its_reader_to_a_device(tiny_reader):
    reader = tiny_reader().to("meta")
    assert reader.encoder.backbone.model().device == reader.device == torch.device("meta")


def test_building_a_model_leaves_the_callers_generators_alone(tiny_reader, monkeypatch):
    reseeded, before = [], torch.get_rng_state()
    monkeypatch.setattr(torch.cuda, "manual_seed_all", reseeded.append)
    tiny_reader(seed=5)
    assert not reseeded and torch.equal(torch.get_rng_state(), before)


def test_bfloat16_is_checked_on_the_chosen_card(monkeypatch):
    monkeypatch.setattr(torch.cuda, "get_device_capability", lambda card: (7 + card.index, 0))
    assert [devices.has_bfloat16(torch.device("cuda", at)) for at in (0, 1)] == [False, True]
