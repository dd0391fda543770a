"""The one architecture that nextword runs: a plain Llama decoder, as in SmolLM2."""

import json
from dataclasses import dataclass
from pathlib import Path

from nextword.errors import NextwordError

MAX_POSITIONS = 1024

# Settings that would change the forward pass, with the only value that the graph implements.
_PLAIN = {
    "model_type": "llama",
    "hidden_act": "silu",
    "attention_bias": False,
    "mlp_bias": False,
    "rope_scaling": None,
    "rope_interleaved": False,
    "quantization_config": None,
}


@dataclass(frozen=True)
class Architecture:
    layers: int
    width: int
    inner_width: int
    heads: int
    key_heads: int
    head_width: int
    vocabulary_size: int
    norm_epsilon: float
    rope_theta: float
    tied_embeddings: bool
    start_token: int


def read_architecture(folder: Path, name: str) -> Architecture:
    """Read `config.json` in `folder`, refusing a model that the graph would get wrong."""
    try:
        config = {"model_type": None} | json.loads((folder / "config.json").read_bytes())
        # Newer configurations gather the rotary settings under one key.
        rope = config.get("rope_parameters") or config
        if rope.get("rope_type", "default") != "default":
            config["rope_scaling"] = rope["rope_type"]
        for setting, plain in _PLAIN.items():
            if config.get(setting, plain) != plain:
                raise unsupported(name, f"its {setting} is {config[setting]!r}")
        width, heads = int(config["hidden_size"]), int(config["num_attention_heads"])
        architecture = Architecture(
            layers=int(config["num_hidden_layers"]),
            width=width,
            inner_width=int(config["intermediate_size"]),
            heads=heads,
            key_heads=int(config.get("num_key_value_heads") or heads),
            head_width=int(config.get("head_dim") or width // heads),
            vocabulary_size=int(config["vocab_size"]),
            norm_epsilon=float(config["rms_norm_eps"]),
            rope_theta=float(rope.get("rope_theta", 10_000)),
            tied_embeddings=bool(config.get("tie_word_embeddings")),
            start_token=int(config["bos_token_id"]),
        )
    except (OSError, ValueError, TypeError, KeyError) as error:
        raise unsupported(name, f"its config.json cannot be read ({error!r})") from error
    if architecture.head_width % 16:
        raise unsupported(name, "the width of its attention heads is not a multiple of 16")
    return architecture


def unsupported(name: str, reason: str) -> NextwordError:
    return NextwordError(
        f"Cannot use {name} as the neural model: {reason}. "
        "Name a model built like HuggingFaceTB/SmolLM2-360M (a plain Llama in safetensors)."
    )
