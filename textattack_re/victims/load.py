"""Finds out what kind of model a name or an object is, and loads it."""

import functools
import hashlib
import os
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from textattack_re.core.checked import Count, checked
from textattack_re.core.errors import InputError, reject_unused
from textattack_re.core.files import PathLike, hash_files, read_json
from textattack_re.core.registry import IN_FILE, absolute_spec, load_from_file
from textattack_re.defense.clusters import Clusters, as_clusters
from textattack_re.formats.dataset import Dataset
from textattack_re.victims import folder
from textattack_re.victims.marking import check_marking
from textattack_re.victims.model import Model
from textattack_re.victims.text_models import Sklearn, Wrapped

_OPENNRE_NAME = re.compile(r"wiki80_cnn_softmax|(wiki80|tacred)_bert(entity)?_softmax")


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
) -> Model:
    """Load a folder from `train`, a Hugging Face or OpenNRE model, `file.py:name`, or a live object.

    `labels` names the outputs of a model that does not: a list, or a JSON file with a list or a rel2id object.
    `base` and `max_length` describe an OpenNRE checkpoint. An option that the model has no use for is refused.
    """
    given: dict[str, Any] = {
        "labels": read_labels(labels),
        "entity_marking": entity_marking,
        "base": base and os.fspath(base),
        "max_length": max_length,
        "device": device,
    }
    options = dict(given)
    if isinstance(model, Model):
        loaded = replace(model, reload=None)
    elif isinstance(model, str | os.PathLike):
        loaded = _load_named(os.fspath(model), options)
        loaded.reload = functools.partial(
            load_model, absolute_spec(os.fspath(model)), clusters=as_clusters(clusters), batch_size=batch_size, **given
        )
    else:
        loaded = Model(_adapt(model, options), type(model).__name__)
    reject_unused(f"with the model {loaded.name}", **options)
    if clusters is not None:
        if loaded.clusters is not None:
            raise InputError(f"{loaded.name} has clusters of its own, so --clusters cannot be used")
        loaded = replace(loaded, clusters=as_clusters(clusters))
    loaded = replace(
        loaded, batch_size=batch_size or loaded.batch_size, uses_gpu=loaded.uses_gpu and str(device) != "cpu"
    )
    loaded.options = loaded.options | {
        name: value for name, value in given.items() if value is not None and name != "device"
    }
    return loaded


def as_model(model: Any, data: Dataset) -> Model:
    """The model, ready to be run on `data`. Every workflow gets its model here."""
    return model if isinstance(model, Model) else load_model(model)


def read_labels(labels: Sequence[str | int] | PathLike | None) -> list[str] | None:
    if not isinstance(labels, str | os.PathLike):
        return None if labels is None else list(map(str, labels))
    content = read_json(labels)
    if isinstance(content, dict) and set(map(str, content.values())) == set(map(str, range(len(content)))):
        return sorted(content, key=lambda name: int(content[name]))
    if not isinstance(content, list):
        raise InputError(f"{labels}: expected a list of labels, or an object from label to 0, 1, 2, ...")
    return list(map(str, content))


def _load_named(name: str, options: dict[str, Any]) -> Model:
    """Takes the options that it uses out of `options`."""
    path = Path(name)
    if match := IN_FILE.fullmatch(name):
        found = load_from_file(name, "model")
        if isinstance(found, Model):
            return replace(found, name=name)
        return Model(_adapt(found, options), name, hash_files(match[1]) + f":{match[2] or 'model'}")
    if (path / folder.CONFIG).exists():
        stored = Clusters.load(path / folder.CLUSTERS) if folder.read_config(path).get("clusters") else None
        return Model(folder.load(path, options.pop("device")), name, hash_files(path), stored, identified=True)
    if path.is_file() or (_OPENNRE_NAME.fullmatch(name) and not path.exists()):
        return _load_opennre(name, options)
    if not (path / "config.json").exists() and (path.exists() or not re.fullmatch(r"\w[\w.-]*(/[\w.-]+)?", name)):
        raise InputError(f"{name}: " + ("this folder holds no model" if path.exists() else "no such model"))
    from textattack_re.victims.huggingface import HuggingFace

    network, tokenizer = HuggingFace.fetch(name)
    revision = (
        hash_files(path)
        if path.exists()
        else hashlib.sha256(f"{name} {network.config._commit_hash}".encode()).hexdigest()
    )
    return Model(_adapt((network, tokenizer), options, place=True), name, revision, identified=True)


def _load_opennre(name: str, options: dict[str, Any]) -> Model:
    from textattack_re.victims import opennre
    from textattack_re.victims.network import pick_device

    path, labels, base, max_length = Path(name), options.pop("labels"), options.pop("base"), options.pop("max_length")
    if not path.exists():
        path, label_file, base_path = opennre.pretrained_files(name)
        labels, base = labels or read_labels(label_file), base or str(base_path)
        max_length = max_length or (None if "cnn" in name else 80)
    elif labels is None:
        if len(beside := list(path.parent.glob("*rel2id.json"))) != 1:
            raise InputError(f"{name}: if this is an OpenNRE checkpoint, name its rel2id file with --labels")
        labels = read_labels(beside[0])
    masked = options["entity_marking"] == "masks" and bool(options.pop("entity_marking"))
    network = opennre.from_checkpoint(path, labels, base, max_length, masked)
    return Model(network.to(pick_device(options.pop("device"))).eval(), name, hash_files(path), identified=True)


def _adapt(model: Any, options: dict[str, Any], place: bool = False) -> Any:
    """Types are told by name, so that no library is imported to rule it out."""
    kinds = {kind.__name__ for kind in type(model).__mro__}
    if "RelationModelWrapper" in kinds:
        return model.model
    if "SoftmaxNN" in kinds:
        from textattack_re.victims.opennre import OpenNre

        return OpenNre(model)
    if kinds & {"HuggingFaceModelWrapper", "TextClassificationPipeline"}:
        model = (model.model, model.tokenizer)
    if isinstance(model, tuple) and len(model) == 2:
        from textattack_re.victims.huggingface import HuggingFace
        from textattack_re.victims.network import pick_device

        marking = check_marking(options.pop("entity_marking"))
        network = HuggingFace(model[0], model[1], options.pop("labels"), marking, options.pop("max_length")).eval()
        return network.to(pick_device(options.pop("device"))) if place else network
    if kinds & {"ModelWrapper", "BaseEstimator"}:
        adapter = Wrapped if "ModelWrapper" in kinds else Sklearn
        return adapter(model, options.pop("labels"), check_marking(options.pop("entity_marking")))
    if isinstance(model, type) or not callable(model) or not hasattr(model, "labels"):
        raise InputError(
            f"{model!r:.60} is not a model: it must have `labels`, and be callable with a list of examples"
        )
    return model
