"""Opening a pretrained encoder, its cache, and LoRA."""

import hashlib
import json
import os
import shutil
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest
import torch
import transformers
from safetensors.torch import load_file, save_file

from emocause import EmocauseError
from emocause.nn.encoder import Encoder
from emocause.nn.quick import Int8Backbone
from emocause.nn.tokens import EncoderInput

SHORT, LONG = [9, 7, 11], [5 + number % 40 for number in range(150)]
SIZES = {"hidden_size": 32, "intermediate_size": 32, "num_attention_heads": 2}


@pytest.fixture
def folder(tiny_encoder, tmp_path):
    return Path(shutil.copytree(tiny_encoder, tmp_path / "encoder"))


def cached(encoder, ids):
    with encoder.cached([ids]):
        return encoder.states([ids])[0]


def test_windowed_states_line_up_with_their_tokens(tiny_encoder, monkeypatch):
    encoder = Encoder(tiny_encoder)
    monkeypatch.setattr(
        encoder.backbone, "forward", lambda cut: [torch.tensor(each.ids) for each in cut]
    )
    body = list(range(100, 400))
    (states,) = encoder([EncoderInput([1, 2], body, [3])])
    assert states.tolist() == [1, 2, *body]


def test_typed_special_tokens_stay_text(tiny_encoder):
    encoder = Encoder(tiny_encoder)
    assert encoder.tokens.stop not in encoder.tokens.ids(["the [SEP] cause"])[0]


def test_offsets_point_into_the_text_as_written(tiny_encoder):
    encoder, text = Encoder(tiny_encoder), "The  CAUSE!"
    ((ids, offsets),) = encoder.tokens.with_offsets([text])
    assert [ids] == encoder.tokens.ids([text])
    assert [text[start:end] for start, end in offsets] == ["The", "CAUSE", "!"]


@pytest.mark.parametrize("ids", [SHORT, LONG], ids=["short", "long"])
def test_a_cache_hit_needs_no_weights_and_equals_a_fresh_pass(tiny_encoder, monkeypatch, ids):
    cached(Encoder(tiny_encoder), ids)
    encoder = Encoder(tiny_encoder)
    monkeypatch.setattr(encoder.backbone, "model", None)
    assert torch.equal(cached(encoder, ids), Encoder(tiny_encoder).states([ids])[0])


def test_changed_text_layer_or_weights_never_meet_stale_states(make_encoder, folder):
    first = cached(Encoder(str(folder)), SHORT)
    assert not torch.equal(first, cached(Encoder(str(folder)), SHORT[::-1]))
    assert not torch.equal(first, cached(Encoder(str(folder), layer=1), SHORT))
    assert not torch.equal(first, cached(Encoder(make_encoder(folder, seed=1)), SHORT))


def test_other_segments_never_meet_stale_states(tiny_encoder):
    encoder = Encoder(tiny_encoder)
    inputs = [EncoderInput([2], SHORT, segments=each) for each in ([0, 0, 0], [0, 1, 1])]
    expected = encoder(inputs)
    with encoder.cached():
        found = [encoder([each])[0] for each in inputs]
    torch.testing.assert_close(found, expected, atol=5e-3, rtol=0)


@pytest.mark.parametrize("size", [0, 40, 200])
def test_a_cache_file_that_was_cut_short_is_made_again(tiny_encoder, private_cache, size):
    expected = cached(Encoder(tiny_encoder), SHORT)
    (file,) = private_cache.rglob("*.npy")
    whole = file.read_bytes()
    file.write_bytes(whole[:size])
    assert torch.equal(cached(Encoder(tiny_encoder), SHORT), expected)
    assert file.read_bytes() == whole


@pytest.fixture
def adapted(tiny_encoder):
    torch.manual_seed(0)
    encoder = Encoder(tiny_encoder, adapted=1, rank=4)
    adapters = encoder.backbone.adapters
    for each in adapters:
        torch.nn.init.normal_(each.up.weight, std=0.3)
    return encoder, adapters


def test_lora_learns_from_the_cached_states_of_the_layers_below(adapted, float32_training):
    (encoder, adapters), lower_passes = adapted, []
    expected = torch.cat(encoder.states([SHORT, LONG]))
    with encoder.cached([SHORT, LONG]):
        encoder.backbone.lower.model().register_forward_hook(lambda *_: lower_passes.append(1))
        found = torch.cat(encoder.states([SHORT, LONG]))
    torch.testing.assert_close(found, expected, atol=5e-3, rtol=0)
    found[:, 0].sum().backward()
    assert not lower_passes and all("adapters" in name for name in encoder.state_dict())
    assert all(each.grad.any() for each in adapters.parameters())


@torch.no_grad()
def test_lora_is_merged_before_int8(adapted, tiny_encoder, int8_range):
    encoder, _ = adapted
    (expected,), (plain,) = encoder.states([SHORT]), Encoder(tiny_encoder).states([SHORT])
    encoder.quicken(LONG)
    assert isinstance(encoder.backbone, Int8Backbone)
    assert (encoder.states([SHORT])[0] - expected).norm() < 0.05 * (plain - expected).norm()


def test_an_encoder_without_tokenizer_files_is_refused(folder):
    for file in folder.glob("tokenizer*"):
        file.unlink()
    with pytest.raises(EmocauseError, match="no tokenizer files"):
        Encoder(str(folder))


def test_damaged_or_incomplete_weights_are_named(folder):
    file = folder / "model.safetensors"
    weights = {name: value.clone() for name, value in load_file(file).items()}
    file.write_bytes(file.read_bytes()[:9000])
    with pytest.raises(EmocauseError, match=r"weights .* are damaged"):
        Encoder(str(folder)).backbone.model()
    save_file({name: value for name, value in weights.items() if "layer.1" not in name}, file)
    with pytest.raises(EmocauseError, match=r"lack encoder\.layer\.1"):
        Encoder(str(folder)).backbone.model()


def rebuilt(folder, kind):
    """The tiny encoder's tokenizer, which states no limit of its own, with another network."""
    words = json.loads((folder / "config.json").read_bytes())["vocab_size"]
    marks = dict.fromkeys(["pad_token_id", "bos_token_id", "eos_token_id"], 1)
    config = transformers.AutoConfig.for_model(
        kind, vocab_size=words, num_hidden_layers=2, max_position_embeddings=64, **SIZES | marks
    )
    transformers.AutoModel.from_config(config).save_pretrained(folder)
    return str(folder)


@pytest.mark.parametrize(
    "kind", ["roberta", "xlm-roberta", "mpnet", "distilbert", "electra", "albert", "deberta-v2"]
)
def test_other_kinds_of_encoder_read_a_text_longer_than_their_window(folder, kind):
    (states,) = Encoder(rebuilt(folder, kind), layer=1).states([LONG])
    assert states.shape == (len(LONG), 32)


def test_what_is_not_like_bert_is_refused(folder):
    with pytest.raises(EmocauseError, match="one of these: bert, roberta"):
        Encoder(rebuilt(folder, "distilbert"), adapted=1)
    transformers.BartConfig().save_pretrained(folder)
    with pytest.raises(EmocauseError, match="not a BERT-like encoder"):
        Encoder(str(folder))


def test_a_sentencepiece_tokenizer_that_cannot_be_read_names_the_package(tmp_path):
    transformers.DebertaV2Config().save_pretrained(tmp_path)
    (tmp_path / "spm.model").write_bytes(b"\n\x0e\n\x05[PAD]")
    with pytest.raises(EmocauseError, match="pip install sentencepiece protobuf"):
        Encoder(str(tmp_path))


LOAD_TWICE = """
import os, pathlib, subprocess, sys, urllib.request
from emocause.nn.encoder import Encoder
def load():
    return Encoder("some/encoder", revision="a" * 40).backbone.model()
load()
weights = next(pathlib.Path(os.environ["HF_HOME"]).rglob("model.safetensors")).resolve()
weights.unlink()
weights.write_bytes(b"damaged")
try:
    load()
except ValueError as error:
    command = str(error).partition("fetch them again with: hf ")[2].split()
    subprocess.run([sys.executable, "-m", "huggingface_hub.cli.hf", *command], check=True)
else:
    sys.exit("the damage went unnoticed")
urllib.request.urlopen(os.environ["HF_ENDPOINT"] + "/config.json?second")
load()
"""


def test_a_download_shows_progress_can_be_mended_as_advised_and_is_then_read_offline(
    folder, tmp_path
):
    requests = []

    class Hub(BaseHTTPRequestHandler):
        def do_HEAD(self):
            requests.append(self.path)
            file = folder / self.path.split("?")[0].rpartition("/")[2]
            content = file.read_bytes() if file.is_file() else b""
            self.send_response(200 if content else 404)
            self.send_header("X-Repo-Commit", "a" * 40)
            self.send_header("X-Error-Code", "EntryNotFound")
            self.send_header("ETag", hashlib.sha256(content).hexdigest())
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            return content

        def do_GET(self):
            self.wfile.write(self.do_HEAD())

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Hub) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        environment = {key: each for key, each in os.environ.items() if not key.startswith("HF_")}
        environment |= {
            "HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}",
            "HF_HOME": str(tmp_path / "hub"),
            "PYTHONPATH": str(Path(__file__).parents[1] / "lib"),
            "HF_HUB_DISABLE_UPDATE_CHECK": "1",
            "HF_HUB_DISABLE_TELEMETRY": "1",
            "NO_PROXY": "127.0.0.1",
            "no_proxy": "127.0.0.1",
            "TQDM_POSITION": "-1",  # the hub draws its bars only on a terminal, or with this
        }
        command = [sys.executable, "-c", LOAD_TWICE]
        done = subprocess.run(command, env=environment, capture_output=True, text=True)
        server.shutdown()
    assert done.returncode == 0, done.stderr
    assert "model.safetensors: 100%" in done.stderr
    assert requests[-1].endswith("?second")
