"""`nextword info`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from nextword.cli.console import print_facts, print_json
from nextword.cli.models import (
    ModelPath,
    open_predictor,
)
from nextword.cli.options import AsJson

ModelArgument = Annotated[
    Path | None, typer.Argument(metavar="[MODEL]", show_default="the starter model")
]


def info(path: ModelArgument = None, model: ModelPath = None, as_json: AsJson = False) -> None:
    """Describe a model, and check the whole of its file."""
    from nextword.model.loading import brief_use

    with brief_use():
        opened = open_predictor(path or model).model
    opened.file.check()
    if as_json:
        print_json(opened.describe())
    else:
        print_facts(model_facts(opened.describe()))


def model_facts(model: dict[str, Any]) -> dict[str, str]:
    ngrams = sum(model["ngrams"])
    facts = {
        "Model": f"{model['path']} (format {model['format_version']})",
        "Language": model["language"] or "not known",
        "Method": f"{model['method']}, order {model['order']}, {model['bits']}-bit values",
    }
    for name, value in model.get("parameter", {}).items():
        facts["Method"] += f", {name} {value:g}"
    if "trained_on" in model:
        facts["Text"] = "{words:,} words in {lines:,} lines".format(**model["trained_on"])
    if base := model.get("base"):
        lines = f"{base['fitted_on']:,} held-out tokens" if base["fitted_on"] else "other texts"
        facts["Base"] = f"{base['name']}, mixed by weights fitted on {lines}"
    if "cleaning" in model:
        chosen = model["cleaning"].items()
        options = (f"--{name.replace('_', '-')} {value}" for name, value in chosen)
        facts["Cleaning"] = " ".join(option.removesuffix(" True") for option in options)
    if "prune" in model:
        facts["Pruning"] = ",".join(map(str, model["prune"])) if any(model["prune"]) else "none"
    if "max_size" in model:
        by_count = f"{facts['Pruning']}, then " if any(model["prune"]) else ""
        facts["Pruning"] = f"{by_count}by entropy to fit {model['max_size']:,} bytes"
    if queries := model.get("queries"):
        facts["Queries"] = "{kept:,} whole; {left_out:,} rare or personal left out".format(
            **queries
        )
    if (tried := model.get("ranker")) and tried["tried_on"]:
        hits, without = (tried[key] / tried["tried_on"] for key in ("hits", "hits_without"))
        facts["Ranker"] = f"{hits:.1%} of trial keystrokes hit, against {without:.1%} without it"
    if reason := model.get("ranker_left_out"):
        facts["Ranker"] = f"left out: {reason}"
    if model.get("ranker_from_base"):
        facts["Ranker"] = "the base's, unchanged"
    if deep := model.get("deep"):
        facts["Deep model"] = (
            "an LSTM of {hidden} units and {rows:,} word vectors of {width}, "
            "after {passes:.1f} passes over the text".format(**deep)
        )
        if deep.get("adapted"):
            facts["Deep model"] = "the base's, with its word vectors adapted to the text"
        if "hits_without" in deep:
            without = deep["hits_without"] / model["ranker"]["tried_on"]
            facts["Ranker"] += f" and {without:.1%} without --deep"
    if reason := model.get("deep_left_out"):
        facts["Deep model"] = f"left out: {reason}"
    if dropped := model.get("case_variants_dropped"):
        facts["Merged"] = f"{dropped:,} n-grams joined their variants in another case"
    return facts | {
        "Vocabulary": f"{model['vocabulary']:,} tokens",
        "N-grams": f"{ngrams:,} ({' + '.join(f'{count:,}' for count in model['ngrams'])})",
        "Size": f"{model['bytes'] / 1e6:,.3f} MB, {model['bytes'] / ngrams:.2f} bytes an n-gram",
    }
