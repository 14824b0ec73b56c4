"""The multilingual encoder, which turns spans of texts into vectors. It needs the extra."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from nifcat.corpus.words import Span
from nifcat.runtime.errors import SettingError
from nifcat.runtime.extras import import_extra
from nifcat.runtime.feedback import track_step
from nifcat.runtime.output import StrPath

DEFAULT_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
LAYERS = (4, 8)
"""These know most about words. The later ones are tuned for whole sentences, and are not loaded."""
TOKENS_AT_ONCE = 1500
LONGEST_INPUT = 512
"""In tokens."""

Vectors = NDArray[np.float32]


class Passage(NamedTuple):
    """A short text, with the spans in it that need a vector."""

    text: str
    spans: Sequence[Span]


class Encoder:
    def __init__(self, name: StrPath = DEFAULT_ENCODER) -> None:
        self._torch = import_extra("torch", "categorize")
        transformers = import_extra("transformers", "categorize")
        self._device = "cuda" if self._torch.cuda.is_available() else "cpu"
        if self._torch.backends.mps.is_available():
            self._device = "mps"
        with track_step("Loading the encoder, which is downloaded the first time"):
            self._tokenizer, self._model = _load(transformers, str(name))
        self._model.to(self._device).eval()
        self.width: int = len(LAYERS) * self._model.config.hidden_size

    def encode(self, passages: Sequence[Passage]) -> list[Vectors]:
        """For each passage, a row for each span.

        Its first `width` numbers are the mean of the span's tokens in each of the `LAYERS`. The
        rest are those of its last token, where many languages show number and part of speech.
        """
        if not passages:
            return []
        tokens = self._tokenizer(
            [passage.text for passage in passages],
            truncation=True,
            max_length=LONGEST_INPUT,
            return_offsets_mapping=True,
        )
        ids, offsets = tokens["input_ids"], tokens["offset_mapping"]
        vectors: dict[int, Vectors] = {}
        for batch in _batch_by_length(list(map(len, ids))):
            states = self._run([ids[index] for index in batch])
            for index, state in zip(batch, states, strict=True):
                vectors[index] = _pool(state, np.array(offsets[index]), passages[index].spans)
        return [vectors[index] for index in range(len(passages))]

    def _run(self, ids: list[list[int]]) -> Vectors:
        torch, width, pad = self._torch, max(map(len, ids)), self._tokenizer.pad_token_id
        padded = torch.tensor([row + [pad] * (width - len(row)) for row in ids])
        mask = torch.arange(width) < torch.tensor(list(map(len, ids)))[:, None]
        with torch.inference_mode():
            states = self._model(
                input_ids=padded.to(self._device),
                attention_mask=mask.long().to(self._device),
                output_hidden_states=True,
            ).hidden_states
            joined: Vectors = torch.cat([states[n] for n in LAYERS], -1).float().cpu().numpy()
        return joined


def _load(transformers: Any, name: str) -> tuple[Any, Any]:
    # The library would report each weight of the layers that are left out, under a bar of its own.
    verbosity = transformers.logging.get_verbosity()
    had_bars = transformers.logging.is_progress_bar_enabled()
    transformers.logging.disable_progress_bar()
    transformers.logging.set_verbosity_error()
    try:
        model = transformers.AutoModel.from_pretrained(
            name, num_hidden_layers=max(LAYERS), use_safetensors=True
        )
        return transformers.AutoTokenizer.from_pretrained(name), model
    except (OSError, ValueError, TypeError) as error:
        cause = str(error).partition("\n")[0]
        if name != DEFAULT_ENCODER and not Path(name).is_dir():
            cause = "there is no such folder, and no such model."
        raise SettingError(
            f"cannot load the encoder {name}: {cause:.200}\n--model takes {DEFAULT_ENCODER}, which "
            "is downloaded once, or a folder with a copy of it. It takes no spaCy pipeline."
        ) from None
    finally:
        transformers.logging.set_verbosity(verbosity)
        if had_bars:
            transformers.logging.enable_progress_bar()


def _batch_by_length(lengths: list[int]) -> Iterator[list[int]]:
    """Texts of like length go together, so that little time is spent on padding."""
    batch: list[int] = []
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        if batch and (len(batch) + 1) * lengths[index] > TOKENS_AT_ONCE:
            yield batch
            batch = []
        batch.append(index)
    yield batch


def _pool(states: Vectors, offsets: NDArray[np.int64], spans: Sequence[Span]) -> Vectors:
    begins, ends = np.array(spans).T[:, :, None]
    # The marks for the start and the end of a text have no width, and lie in no span.
    inside = (offsets[:, 0] < ends) & (offsets[:, 1] > begins) & (offsets[:, 0] < offsets[:, 1])
    shares = inside / np.maximum(1, inside.sum(axis=1, keepdims=True))
    last = len(offsets) - 1 - inside[:, ::-1].argmax(axis=1)
    ending = states[last].reshape(len(spans), len(LAYERS), -1).mean(axis=1)
    return np.hstack([shares.astype(np.float32) @ states[: len(offsets)], ending])
