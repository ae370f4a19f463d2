import os
import string
from dataclasses import replace
from importlib.util import find_spec

import pytest
import torch
from hypothesis import settings
from transformers import BertConfig, BertModel, BertTokenizer

from emocause import Explainer, Extractor
from emocause.cdmrc.model import categories_of, new_reader
from emocause.cdmrc.settings import ModelSettings
from emocause.cli import main
from emocause.files.inputs import load_samples
from emocause.nn import devices, int8
from emocause.psan import DEFAULT_MODEL
from emocause.psan.parsing import PARSER

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=150)
settings.load_profile("seeded")


def pytest_runtest_setup(item):
    if item.get_closest_marker("corpus") and not os.environ.get("EMOCAUSE_DATA_MIRROR"):
        pytest.skip("set EMOCAUSE_DATA_MIRROR to run the tests that need the corpora")
    if item.get_closest_marker("parser") and not (find_spec(PARSER) or os.environ.get("CI")):
        pytest.skip("spaCy's parser is absent")


@pytest.fixture(autouse=True)
def private_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("EMOCAUSE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("EMOCAUSE_STATE", str(tmp_path / "state"))
    return tmp_path / "cache"


@pytest.fixture(params=[127, 63], ids=["8 bits", "7 bits"])
def int8_range(request, monkeypatch):
    """Each range of weights that this processor can multiply."""
    if request.param > (int8.largest_weight() or 0):
        pytest.skip("this processor lacks that kind of int8 product")
    monkeypatch.setattr(int8, "largest_weight", lambda: request.param)


@pytest.fixture
def float32_training(monkeypatch):
    """For exact comparisons, also on a processor that would train in bfloat16."""
    monkeypatch.setattr(devices, "has_bfloat16", lambda _: False)


@pytest.fixture(scope="session")
def samples():
    return load_samples("en")


@pytest.fixture(scope="session")
def make_encoder(samples):
    """Writes a two-layer BERT with random weights and a window of only 64 tokens."""
    words = {word for each in samples for text in each.texts for word in text.lower().split()}
    words |= {
        "find",
        "the",
        "emotion",
        "cause",
        "clauses",
        "clause",
        "given",
        "which",
        "where",
        "are",
    }
    specials = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]
    vocabulary = [*specials, *sorted(words | set(string.punctuation))]

    def make(folder, seed=0):
        torch.manual_seed(seed)
        sizes = {"hidden_size": 32, "intermediate_size": 32, "max_position_embeddings": 64}
        config = BertConfig(
            vocab_size=len(vocabulary), num_hidden_layers=2, num_attention_heads=2, **sizes
        )
        BertModel(config).save_pretrained(folder)
        BertTokenizer({word: at for at, word in enumerate(vocabulary)}).save_pretrained(folder)
        return str(folder)

    return make


@pytest.fixture(scope="session")
def tiny_encoder(make_encoder, tmp_path_factory):
    return make_encoder(tmp_path_factory.mktemp("encoder"))


@pytest.fixture
def tiny_reader(tiny_encoder, samples):
    def make(seed=0, **changes):
        model = replace(ModelSettings("en", tiny_encoder), **changes)
        return new_reader(model, categories_of(samples), seed).eval()

    return make


@pytest.fixture(scope="session")
def auto():
    """The default model."""
    return Extractor.load("auto")


@pytest.fixture(scope="session")
def english():
    return Extractor.load("en-novels")


@pytest.fixture(scope="session")
def chinese():
    return Extractor.load("zh-news")


@pytest.fixture(scope="session")
def default_explainer():
    return Explainer.load()


@pytest.fixture
def explainer(default_explainer, monkeypatch):
    """The default one, which `Explainer.load` then gives too."""
    load = Explainer.load
    monkeypatch.setattr(
        Explainer,
        "load",
        lambda model, **options: (
            default_explainer
            if model == DEFAULT_MODEL and not any(options.values())
            else load(model, **options)
        ),
    )
    return default_explainer


@pytest.fixture
def cli(capsys, monkeypatch, auto, english):
    """Runs the command in this process; gives its status, output and errors."""
    load = Extractor.load
    monkeypatch.setattr(
        Extractor,
        "load",
        lambda model, **options: (
            {"auto": auto, "en-novels": english}[model]
            if model in ("auto", "en-novels") and not any(options.values())
            else load(model, **options)
        ),
    )

    def run(*arguments):
        status = main([str(each) for each in arguments])
        return status, *capsys.readouterr()

    return run
