"""How a context divides its probability among the text's n-grams, the base's, and backing off.

The three parts are a softmax of (weights[0] . features, weights[1] . features, 0). Each length of
context has weights of its own, as in Neubig and Dyer's mixtures of distributions (2016).
"""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.floating]

OWN, BASE = SIDES = range(2)
FEATURES = ("one", "both", "own odds", "base odds", "own part", "base part", "followers", "leaning")
DEPTHS = 4
"""Longer contexts share the weights of three words."""
USUAL_WEIGHTS = Path(__file__).with_name("usual_weights.json")


class Contexts(NamedTuple):
    features: Array
    is_known: NDArray[np.bool_]
    """By context and side: whether that side has n-grams there."""


class Examples(NamedTuple):
    """Tokens to fit on. The first two have an entry for each length of context."""

    contexts: list[Contexts]
    chances: list[Array]
    """By token and side: its probability among the n-grams that the side has in the context."""
    even_probability: float
    importance: Array
    """How much each token counts."""


def usual_weights() -> Array:
    """Return the weights to start from, by depth, side and feature."""
    return np.array(json.loads(USUAL_WEIGHTS.read_text("utf-8")))


def divide(weights: Array, depth: int, contexts: Contexts) -> tuple[Array, Array]:
    """Return each context's part for each side, and its backoff weight."""
    logits = np.einsum("cf,sf->cs", contexts.features, weights[min(depth, DEPTHS - 1)])
    odds = np.exp(logits.clip(-20, 20)) * contexts.is_known
    backoffs = 1 / (1 + odds[:, OWN] + odds[:, BASE])
    return odds * backoffs[:, None], backoffs


def fit_weights(texts: Sequence[Examples], usual: Array, stiffness: float, steps: int) -> Array:
    """Minimise -ln P(texts) + stiffness / 2 * |weights - usual|^2.

    So a few tokens leave the usual weights nearly as they are, and thousands decide for themselves.
    """
    from scipy.optimize import minimize

    def cost(flat: Array) -> tuple[float, Array]:
        weights = flat.reshape(usual.shape)
        total, slopes = (
            stiffness / 2 * np.sum((weights - usual) ** 2),
            stiffness * (weights - usual),
        )
        for examples in texts:
            own_total, own_slopes = surprise(weights, examples)
            total, slopes = total + own_total, slopes + own_slopes
        return total, slopes.ravel()

    found = minimize(cost, usual.ravel(), method="L-BFGS-B", jac=True, options={"maxiter": steps})
    return np.round(found.x.reshape(usual.shape), 3)


def surprise(weights: Array, examples: Examples) -> tuple[float, Array]:
    """Return -ln P(tokens), and its gradient by the weights."""
    steps, probabilities = [], np.array(examples.even_probability)
    for depth, (contexts, chances) in enumerate(zip(*examples[:2], strict=True)):
        parts, backoffs = divide(weights, depth, contexts)
        probabilities = np.einsum("cs,cs->c", parts, chances) + backoffs * probabilities
        steps.append((depth, contexts, parts * (chances - probabilities[:, None]), backoffs))
    slopes, from_above = np.zeros_like(weights), -examples.importance / probabilities
    for depth, contexts, by_logit, backoffs in reversed(steps):
        by_logit *= from_above[:, None]
        slopes[min(depth, DEPTHS - 1)] += np.einsum("cs,cf->sf", by_logit, contexts.features)
        from_above = from_above * backoffs
    return -float(np.sum(examples.importance * np.log(probabilities))), slopes
