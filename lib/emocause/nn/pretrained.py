"""A pretrained encoder's files, from a folder or the hub, and whether they can be used.

transformers is imported only here, and only when needed, as that takes seconds.
"""

import hashlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError

from emocause.errors import EmocauseError

MAX_WINDOW = 512
_LAYERED = ("bert", "roberta", "xlm-roberta")
# These count positions from just past the padding token's id.
_OFFSET_POSITIONS = ("roberta", "camembert", "mpnet", "longformer", "data2vec", "luke", "xmod")


class Pretrained:
    """What is already on this machine is read without any request to the hub."""

    def __init__(self, name: str, revision: str | None = None) -> None:
        from transformers import AutoConfig
        from transformers.utils.hub import cached_file

        self.name = name
        with self._explained():
            # The hub is not asked for a file that is cached under this very commit.
            self.folder = Path(str(cached_file(name, "config.json", revision=revision))).parent
            self.config: Any = AutoConfig.from_pretrained(self.folder)
        self.revision = None if Path(name).is_dir() else self.folder.name
        self.tokenizer: Any = self._open(self._tokenizer)
        framing = self.tokenizer.cls_token, self.tokenizer.sep_token, self.tokenizer.pad_token
        if None in framing or self.config.is_encoder_decoder:
            raise EmocauseError(
                f"{name} is not a BERT-like encoder: one has [CLS], [SEP] and [PAD], and no decoder"
            )

    @property
    def window(self) -> int:
        """The most tokens that it is given at a time."""
        positions = getattr(self.config, "max_position_embeddings", MAX_WINDOW)
        if any(family in self.config.model_type for family in _OFFSET_POSITIONS):
            positions -= self.config.pad_token_id + 1
        return int(min(MAX_WINDOW, self.tokenizer.model_max_length, positions))

    @property
    def is_layered(self) -> bool:
        """Whether its layers can be run one by one, as LoRA and int8 need."""
        return self.config.model_type in _LAYERED

    def check_layered(self) -> None:
        if not self.is_layered:
            raise EmocauseError(
                f"{self.name} is of the kind {self.config.model_type!r}, and this model needs an "
                f"encoder of one of these: {', '.join(_LAYERED)}"
            )

    @cached_property
    def fingerprint(self) -> str:
        """Changes whenever the weights do."""
        digest = hashlib.sha256(f"{self.name}@{self.revision}".encode() if self.revision else b"")
        if self.revision is None:
            for path in sorted(path for path in self.folder.iterdir() if path.is_file()):
                digest.update(path.read_bytes())
        return digest.hexdigest()[:24]

    def model(self, layers: int) -> Any:
        """Its first layers, in float32. The others are never read."""
        from transformers import AutoModel

        def read(source: str | Path, **options: Any) -> Any:
            model, report = AutoModel.from_pretrained(
                source,
                num_hidden_layers=layers,
                dtype=torch.float32,
                output_loading_info=True,
                **options,
            )
            if missing := sorted(key for key in report["missing_keys"] if "pooler" not in key):
                raise ValueError(f"its weights lack {missing[0]}")
            if hasattr(model, "pooler"):
                model.pooler = None
            return model

        # Loading draws random numbers, and a run must not depend on whether it had to load.
        with torch.random.fork_rng(devices=[]), torch.inference_mode(False):
            return self._open(read)

    def _tokenizer(self, source: str | Path, **options: Any) -> Any:
        from transformers import AutoTokenizer

        try:
            # A typed "[SEP]" must stay text.
            tokenizer = AutoTokenizer.from_pretrained(source, split_special_tokens=True, **options)
        except (ValueError, ImportError) as error:
            if not any(self.folder.glob("*.model")):
                raise
            # transformers falls back on another library, and would ask for that one.
            raise ValueError(
                "its tokenizer is a SentencePiece model, which must be whole and needs two more "
                "packages: pip install sentencepiece protobuf"
            ) from error
        # Without its files, a tokenizer loads all the same, and knows only its special tokens.
        if tokenizer.vocab_size <= len(tokenizer.all_special_ids) + 2:
            raise ValueError("it has no tokenizer files, such as tokenizer.json or vocab.txt")
        return tokenizer

    def _open(self, read: Callable[..., Any]) -> Any:
        with self._explained():
            with suppress(*([OSError, ValueError] if self.revision else [])), _without_bars():
                return read(self.folder)
            return read(self.name, revision=self.revision)  # downloads, with a progress bar

    @contextmanager
    def _explained(self) -> Iterator[None]:
        from transformers.utils import logging

        # Leaving out the upper layers is intended, so the report of unused weights is noise.
        verbosity = logging.get_verbosity()
        logging.set_verbosity_error()
        try:
            yield
        except SafetensorError as error:
            raise EmocauseError(
                f"the weights of the encoder in {self.folder} are damaged ({error}); "
                + ("replace them" if self.revision is None else self._how_to_fetch_again())
            ) from error
        except Exception as error:  # each of the libraries underneath has errors of its own
            from_hub = isinstance(error, OSError) and not Path(self.name).is_dir()
            advice = ". Check its name; the first use needs a connection to huggingface.co"
            reason = " ".join(str(error).split())[:300]
            raise EmocauseError(
                f"cannot load the encoder {self.name!r}{advice if from_hub else ''}: {reason}"
            ) from error
        finally:
            logging.set_verbosity(verbosity)

    def _how_to_fetch_again(self) -> str:
        # Deleting its folder would not do, as the hub links to the same file in a shared store.
        command = f"hf download {self.name} model.safetensors --revision {self.revision}"
        return f"fetch them again with: {command} --force-download"


@contextmanager
def _without_bars() -> Iterator[None]:
    from transformers.utils import logging

    shown = logging.is_progress_bar_enabled()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        if shown:
            logging.enable_progress_bar()
