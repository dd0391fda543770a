"""A random Llama small enough for tests, and its forward pass in plain NumPy."""

import json

import numpy as np
import pytest

WORDS = "the The cat cats dog don zu cch ini fox follow for see you next week damn York".split()  # noqa: SIM905
CONFIG = {
    "model_type": "llama",
    "hidden_size": 64,
    "intermediate_size": 80,  # Not a whole number of quantisation blocks.
    "num_hidden_layers": 2,
    "num_attention_heads": 4,
    "num_key_value_heads": 2,
    "rms_norm_eps": 1e-5,
    "rope_theta": 500,
    "bos_token_id": 0,
    "tie_word_embeddings": True,
}


def byte_level_tokenizer():
    """Every byte is a token, and so is each of `WORDS`, with and without a space before it."""
    printable = [*range(33, 127), *range(161, 173), *range(174, 256)]
    others = [chr(256 + n) for n in range(256 - len(printable))]
    pieces = ["Ġ" + word for word in WORDS] + WORDS + ["'t"]
    merges = {(piece[:n], piece[n]): None for piece in pieces for n in range(1, len(piece))}
    tokens = ["<start>", *map(chr, printable), *others, *("".join(pair) for pair in merges)]
    byte_level = {"type": "ByteLevel", "add_prefix_space": False, "trim_offsets": True}
    return {
        "version": "1.0",
        "added_tokens": [],
        "pre_tokenizer": byte_level | {"use_regex": True},
        "decoder": byte_level | {"use_regex": True},
        "model": {
            "type": "BPE",
            "vocab": {token: number for number, token in enumerate(tokens)},
            "merges": [list(pair) for pair in merges],
        },
    }


def write_tiny_llama(folder, dtype="BF16", seed=0, **settings):
    """Write a model as the hub publishes one, and return its forward pass."""
    pytest.importorskip("onnxruntime")
    tokenizer = byte_level_tokenizer()
    config = CONFIG | {"vocab_size": len(tokenizer["model"]["vocab"])} | settings
    shapes = {"model.embed_tokens": (config["vocab_size"], 64), "model.norm": (64,)}
    if not config["tie_word_embeddings"]:
        shapes["lm_head"] = (config["vocab_size"], 64)
    layer = {
        "input_layernorm": (64,),
        "post_attention_layernorm": (64,),
        "self_attn.q_proj": (64, 64),
        "self_attn.k_proj": (32, 64),
        "self_attn.v_proj": (32, 64),
        "self_attn.o_proj": (64, 64),
        "mlp.gate_proj": (80, 64),
        "mlp.up_proj": (80, 64),
        "mlp.down_proj": (64, 80),
    }
    shapes |= {f"model.layers.{n}.{name}": shape for n in (0, 1) for name, shape in layer.items()}

    chance, weights, header, data = np.random.default_rng(seed), {}, {}, b""
    for name, shape in shapes.items():
        # Multiples of 1/64 are exact in every stored type.
        weights[name] = np.round(chance.normal(len(shape) == 1, 0.1, shape) * 64) / 64
        single = weights[name].astype("<f4")
        stored = {"F32": single, "F16": single.astype("<f2"), "BF16": single.view("<u2")[..., 1::2]}
        start, data = len(data), data + stored[dtype].tobytes()
        entry = {"dtype": dtype, "shape": shape, "data_offsets": [start, len(data)]}
        header[f"{name}.weight"] = entry
    listing = json.dumps(header).encode()
    folder.mkdir(exist_ok=True)
    (folder / "model.safetensors").write_bytes(len(listing).to_bytes(8, "little") + listing + data)
    (folder / "config.json").write_text(json.dumps(config))
    (folder / "tokenizer.json").write_text(json.dumps(tokenizer))
    return lambda tokens: forward(weights, list(tokens))


def forward(weights, tokens):
    """Return the probabilities of the token that follows `tokens`."""

    def norm(x, name):
        return x / np.sqrt((x**2).mean(-1, keepdims=True) + 1e-5) * weights[name]

    def rotate(x):
        angles = np.outer(np.arange(len(x)), 500 ** -(np.arange(8) / 8))
        turned = (x[:, :8] + 1j * x[:, 8:]) * np.exp(1j * angles)
        return np.hstack((turned.real, turned.imag))

    def softmax(x):
        powers = np.exp(x - x.max(-1, keepdims=True))
        return powers / powers.sum(-1, keepdims=True)

    x = weights["model.embed_tokens"][tokens]
    for layer in ("model.layers.0", "model.layers.1"):
        h = norm(x, f"{layer}.input_layernorm")
        q, k, v = (h @ weights[f"{layer}.self_attn.{part}_proj"].T for part in "qkv")
        heads = []
        for head, query in enumerate(np.hsplit(q, 4)):
            scores = rotate(query) @ rotate(np.hsplit(k, 2)[head // 2]).T / 4
            attention = softmax(np.where(np.tri(len(x)), scores, -np.inf))
            heads.append(attention @ np.hsplit(v, 2)[head // 2])
        x = x + np.hstack(heads) @ weights[f"{layer}.self_attn.o_proj"].T
        h = norm(x, f"{layer}.post_attention_layernorm")
        gate, up = (h @ weights[f"{layer}.mlp.{part}_proj"].T for part in ("gate", "up"))
        x = x + (gate / (1 + np.exp(-gate)) * up) @ weights[f"{layer}.mlp.down_proj"].T
    return softmax(
        norm(x[-1], "model.norm") @ weights.get("lm_head", weights["model.embed_tokens"]).T
    )


def distance(first, second):
    """Return the share of probability that two distributions place differently."""
    return np.abs(first - second).sum() / 2
