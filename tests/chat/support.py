"""Model folders with seeded weights, and the engine of `make chat` without its conversation."""

import json
import math
import subprocess
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from random import Random

from grading.backends.gpu import chosen_gpu
from grading.base.files import ROOT, SOLUTIONS
from grading.base.options import Options
from grading.base.packages import python_with
from grading.chat.checkpoint import CONFIG, TOKENIZER, WEIGHTS, read_sizes, tensors_of
from grading.chat.conversation import END, START
from grading.chat.engine import open_engine
from grading.chat.parts import choose_parts
from grading.model.context import open_context

START_TOKEN, END_TOKEN = 256, 257  # in a seeded model, the tokens below these are bytes
TINY = {
    "model_type": "llama",
    "hidden_size": 32,
    "intermediate_size": 64,
    "num_hidden_layers": 2,
    "num_attention_heads": 4,
    "num_key_value_heads": 2,
    "vocab_size": 258,
    "max_position_embeddings": 256,
}


def _weights(random, shape):
    """A bfloat16's upper byte has its sign and sets its size, which suits the length of a row."""
    data = bytearray(random.randbytes(2 * math.prod(shape)))
    size = 0x3E if shape[-1] <= 64 else 0x3C
    upper = bytes(0x3F if len(shape) == 1 else size | byte & 0x80 for byte in range(256))
    data[1::2] = data[1::2].translate(upper)
    return data


def _byte_tokenizer():
    """A byte-level tokenizer writes the bytes that cannot be printed as letters from 256 on."""
    kept, others = {*range(33, 127), *range(161, 173), *range(174, 256)}, iter(range(256, 512))
    vocabulary = {chr(byte if byte in kept else next(others)): byte for byte in range(256)}
    plain = dict.fromkeys(("single_word", "lstrip", "rstrip", "normalized"), False)
    as_bytes = {"type": "ByteLevel", "add_prefix_space": False, "trim_offsets": False}
    return {
        "added_tokens": [
            {"id": token, "content": mark, "special": True, **plain}
            for token, mark in ((START_TOKEN, START), (END_TOKEN, END))
        ],
        "pre_tokenizer": as_bytes,
        "decoder": as_bytes,
        "model": {"type": "BPE", "vocab": vocabulary, "merges": []},
    }


def write_model(folder, **changes):
    """Unless it is tied, the model never ends a reply: the logit of END is always 0."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / CONFIG).write_text(json.dumps(TINY | changes))
    (folder / TOKENIZER).write_text(json.dumps(_byte_tokenizer()))
    random, header, data = Random(1), {"__metadata__": {"format": "pt"}}, bytearray()
    for tensors in tensors_of(read_sizes(folder / CONFIG)).values():
        for name, shape in tensors.items():
            weights, row = _weights(random, shape), 2 * shape[-1]
            if name == "lm_head.weight":
                weights[END_TOKEN * row : (END_TOKEN + 1) * row] = bytes(row)
            offsets = [len(data), len(data) + len(weights)]
            header[name] = {"dtype": "BF16", "shape": shape, "data_offsets": offsets}
            data += weights
    text = json.dumps(header).encode()
    text += b" " * (-len(text) % 8)
    (folder / WEIGHTS).write_bytes(len(text).to_bytes(8, "little") + text + data)
    return folder


def real_model():
    """Downloads it, the first time."""
    code = "from grading.chat.checkpoint import fetch; print(fetch())"
    command = [python_with("chat"), "-B", "-c", code]
    return Path(subprocess.check_output(command, cwd=ROOT, text=True).strip())


@contextmanager
def engine_for(model, without=(), backend="sim", tuned=False, temperature=0, submission=SOLUTIONS):
    """`without` has the numbers of the labs that count as not passed."""
    with open_context(Options({"BACKEND": backend})) as context:
        parts = choose_parts(context, submission, model.int8, tuned)
        assert [part.words for part in parts if not part.answer] == []
        parts = [replace(p, answer=None) if int(p.name[:2]) in without else p for p in parts]
        gpu, _ = chosen_gpu(context)
        with open_engine(context, model, parts, gpu, temperature) as engine:
            yield engine


def logits_after(engine, tokens):
    for position, token in enumerate(tokens):
        engine.step(token, position)
    return engine.logits()


def distance(these, those):
    """The largest difference. It is infinite if there is a NaN."""
    assert len(these) == len(those)
    return max(abs(a - b) if not math.isnan(a - b) else math.inf for a, b in zip(these, those))
