"""Turns a name, a path or an object into a `Model`, and readies that for a data set."""

import functools
import os
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any, get_type_hints

from textattack_re.core.checked import Count, Positive, PositiveShare, check, checked
from textattack_re.core.errors import InputError, reject_unused
from textattack_re.core.example import Example
from textattack_re.core.files import PathLike, hash_files
from textattack_re.core.registry import IN_FILE, absolute_spec, load_from_file
from textattack_re.defense.clusters import Clusters, as_clusters
from textattack_re.formats.dataset import Dataset
from textattack_re.victims.calls import Budget
from textattack_re.victims.labels import read_descriptions, read_labels
from textattack_re.victims.loader import LOADERS, is_a, matching_loader, split_prefix
from textattack_re.victims.model import Model
from textattack_re.victims.prompts import read_shots, read_template

_STORED = ("labels", "entity_marking", "base", "max_length", "base_url", "threshold")  # in a run's identity
_CHECKED_AMONG = 64  # the first examples, of which the quick check takes a few
_is_parallel = is_a("DataParallel", "DistributedDataParallel")


@checked
def load_model(
    model: Any,
    *,
    clusters: Clusters | PathLike | None = None,
    labels: str | os.PathLike[str] | Sequence[str | int] | None = None,
    entity_marking: str | None = None,
    base: PathLike | None = None,
    max_length: Count | None = None,
    device: Any = None,
    batch_size: Count | None = None,
    base_url: str | None = None,
    prompt: PathLike | None = None,
    label_descriptions: PathLike | Mapping[str, str] | None = None,
    prompt_examples: Any = None,
    examples_per_label: Count | None = None,
    threshold: PositiveShare | None = None,
    max_calls: Count | None = None,
    no_cache: bool = False,
    concurrency: Count | None = None,
    timeout: Positive | None = None,
    max_reply_tokens: Count | None = None,
) -> Model:
    """Load a folder from `train`, a Hugging Face or OpenNRE model, `file.py:name`, a live object, or "openai:NAME",
    "prompt:NAME", "nli:NAME" or "flair:NAME".

    The arguments are the flags of the same names. `labels` may also be a list, `label_descriptions` a dict, `prompt`
    the template itself, and `prompt_examples` whatever `Dataset` takes. One that the model has no use for is refused.
    """
    options = dict(locals())
    return load_models([options.pop("model")], options)[0]


def load_models(specs: Sequence[Any], given: Mapping[str, Any]) -> list[Model]:
    """Each of `load_model`'s options goes to the models that take it, and is refused if none does."""
    options = _read_options(given)
    models, unused = [], dict(options)
    for spec in specs:
        model, used = _load(spec, options)
        models.append(model)
        unused = {name: value for name, value in unused.items() if name not in used}
    reject_unused(f"with the model {' or '.join(model.name for model in models)}", **unused)
    return models


def as_model(model: Any, data: Dataset, no_relation_label: str | None = None, num_examples: int | None = None) -> Model:
    """The model, ready to be run on `data`. Every workflow gets its model here."""
    loaded = model if isinstance(model, Model) else load_model(model)
    if labels_for := getattr(loaded.victim, "labels_for", None):
        loaded = loaded.relabelled(labels_for(data, no_relation_label), no_relation_label)
    sample: list[Example] = []
    with suppress(InputError):  # a bad row is reported by whoever reads the data in earnest
        sample.extend(islice(data, min(_CHECKED_AMONG, num_examples or _CHECKED_AMONG)))
    loaded.check(sample)
    return loaded


def _read_options(given: Mapping[str, Any]) -> dict[str, Any]:
    """With the content of files in place of their names, so that a worker needs none of them."""
    hints = get_type_hints(load_model, include_extras=True)
    options = {name: check(name, value, hints[name]) for name, value in given.items()}
    options = {name: value for name, value in options.items() if value is not None and value is not False}
    if "prompt_examples" in options:
        options["prompt_examples"] = read_shots(options["prompt_examples"], options.pop("examples_per_label", 1))
    reject_unused("without --prompt-examples", examples_per_label=options.get("examples_per_label"))
    readers: dict[str, Any] = {
        "clusters": as_clusters,
        "labels": read_labels,
        "base": os.fspath,
        "prompt": read_template,
        "label_descriptions": read_descriptions,
    }
    return {name: readers[name](value) if name in readers else value for name, value in options.items()}


def _load(spec: Any, options: dict[str, Any]) -> tuple[Model, set[str]]:
    """The model, and the options that it took."""
    spec = os.fspath(spec) if isinstance(spec, os.PathLike) else spec
    used = {"clusters", "batch_size"}
    model = _find(spec, options, used)
    if "clusters" in options and model.clusters is not None:
        raise InputError(f"{model.name} has clusters of its own, so --clusters cannot be used")
    budget, device = model.budget, str(options["device"]) if "device" in used else model.device
    if "max_calls" in options:
        budget = Budget(options["max_calls"])
        used.add("max_calls")
    model = replace(
        model,
        name=spec if isinstance(spec, str) else model.name or type(spec).__name__,
        clusters=options.get("clusters", model.clusters),
        batch_size=options.get("batch_size", model.batch_size),
        options=model.options | {name: options[name] for name in _STORED if name in used},
        reload=_reloader(spec, {name: options[name] for name in used & options.keys()}),
        budget=budget,
        device=device,
        uses_gpu=model.uses_gpu and device != "cpu",
        needs_check=model.needs_check or not isinstance(spec, Model),
    )
    return model, used


def _reloader(spec: Any, options: dict[str, Any]) -> Callable[[], Model] | None:
    """How a worker, which may start in another folder, loads the same. None for a live object."""
    if not isinstance(spec, str) and not (isinstance(spec, Model) and spec.reload):
        return None
    if isinstance(spec, str) and "base_url" not in options:  # a server's name for a model is no path here
        prefix, rest = split_prefix(spec)
        spec = prefix + absolute_spec(rest)
    if "base" in options:
        options = options | {"base": absolute_spec(options["base"])}
    return functools.partial(_reload, spec, options)


def _reload(spec: Any, options: dict[str, Any]) -> Model:
    return _load(spec, options)[0]


def _find(spec: Any, options: dict[str, Any], used: set[str]) -> Model:
    """Follows what each loader returns, until that is a model."""
    if isinstance(spec, Model):
        return spec
    if _is_parallel(spec):
        return _find(spec.module, options, used)
    prefix, argument = split_prefix(spec)
    if isinstance(spec, str) and not prefix and (in_file := IN_FILE.fullmatch(spec)):
        found = load_from_file(spec, "model")
        if isinstance(found, Model):
            return found
        # The hash tells one file from another, but not the weights that it loads.
        file_hash = f"{hash_files(in_file[1])}:{in_file[2] or 'model'}"
        return replace(_find(found, options, used), hash=file_hash, identified=False)
    if not (loader := LOADERS.get(prefix) if prefix else matching_loader(spec)):
        raise _not_a_model(spec)
    if prefix and not argument:
        raise InputError(f"--model {spec} needs a name after the colon")
    taken = {name: value for name, value in options.items() if loader.accepts_option(name)}
    used.update(taken)
    found = loader.function(argument, **taken)
    return _find(found, {name: value for name, value in options.items() if name not in taken}, used)


def _not_a_model(spec: Any) -> InputError:
    if not isinstance(spec, str):
        return InputError(
            f"{spec!r:.60} is not a model: it must have `labels`, and be callable with a list of examples"
        )
    if spec.startswith(("http://", "https://")):
        return InputError("--model is an address; for a chat server, write --model openai:NAME with --base-url URL")
    if Path(spec).exists():
        return InputError(f"{spec}: this folder holds no model")
    prefixes = ", ".join(name for name, loader in LOADERS.all().items() if not loader.matches)
    return InputError(f"{spec}: no such model" + (f"; the prefixes are {prefixes}" if ":" in spec else ""))
