"""Trains one of the paper's three models, resuming from the last finished epoch."""

import os
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import torch

from textattack_re.core.checked import Count, Positive, PositiveShare, checked
from textattack_re.core.errors import log, reject_unused, unknown
from textattack_re.core.example import Example
from textattack_re.core.files import PathLike, hash_files
from textattack_re.core.outputs import check_output_folder
from textattack_re.core.settings import DEFAULT_SEED, Settings
from textattack_re.defense.clusters import Clusters, as_clusters
from textattack_re.edits.counterfactuals.mixture import Choice, Mixture, kinds_named
from textattack_re.engine import run_folder
from textattack_re.engine.plan import Plan, RecipeLike, make_plan
from textattack_re.formats.dataset import Dataset, as_dataset, census
from textattack_re.language.vectors import SMALL_ENCODER, encoder_vectors, file_vectors
from textattack_re.training import storage
from textattack_re.training.adversarial import Adversarial
from textattack_re.training.counterfactual import Counterfactual
from textattack_re.training.data import extra_examples, readable_examples
from textattack_re.training.loop import Schedule, Trainer
from textattack_re.training.objective import Objective
from textattack_re.training.supervised import Supervised
from textattack_re.victims.load import load_model
from textattack_re.victims.model import Model
from textattack_re.victims.network import pick_device
from textattack_re.victims.pcnn import Pcnn
from textattack_re.workflows.attack_runs import attack_job
from textattack_re.workflows.evaluate import evaluate

DEFAULT_BASE = "google-bert/bert-base-uncased"
_SMALL_ENCODER_WIDTH = 384


class _Defaults(NamedTuple):
    epochs: int
    batch_size: int


_ARCHITECTURES = {"bert": _Defaults(5, 16), "bert-entity": _Defaults(5, 16), "pcnn": _Defaults(15, 32)}


@checked
def train(
    data: Any,
    out: PathLike,
    arch: str,
    *,
    dev: Any = None,
    base: PathLike | None = None,
    word_vectors: PathLike | None = None,
    clusters: Clusters | PathLike | None = None,
    adversarial: RecipeLike | None = None,
    query_budget: Count | None = None,
    adversarial_share: PositiveShare | None = None,
    counterfactual: Choice = False,
    symmetric: Sequence[str] = (),
    no_relation_label: str | None = None,
    extra_data: Sequence[PathLike] = (),
    num_epochs: Count | None = None,
    learning_rate: Positive | None = None,
    batch_size: Count | None = None,
    random_seed: int = DEFAULT_SEED,
    device: Any = None,
) -> Model:
    """Train `arch` ("bert", "bert-entity" or "pcnn"), write the model folder `out`, and return the model.

    `adversarial` names a recipe that attacks `adversarial_share` of the examples before each epoch, with `query_budget`
    queries for each. `counterfactual` names the audit's checks to train against, or is True for all that apply.
    `extra_data` names run folders, whose successes are added, or data files. `dev` is only reported on.
    """
    if arch not in _ARCHITECTURES:
        raise unknown("architecture", arch, _ARCHITECTURES)
    base = None if base is None else os.fspath(base)
    if arch != "pcnn" or base:
        reject_unused("with --base or a BERT model", word_vectors=word_vectors)
    if adversarial is None:
        reject_unused("without --adversarial", query_budget=query_budget, adversarial_share=adversarial_share)
    kinds = kinds_named(counterfactual, symmetric, no_relation_label)
    settings = Settings(query_budget=query_budget or 200, random_seed=random_seed)
    adversary = make_plan(adversarial, settings) if adversarial else None
    target = check_output_folder(out).resolve()
    work = check_output_folder(target.with_name(f"{target.name}.partial"), marker=run_folder.MANIFEST)

    dataset, dev_set, defence = as_dataset(data), None if dev is None else as_dataset(dev), as_clusters(clusters)
    found, examples = census(dataset), list(dataset)
    labels = sorted({label for example in examples for label in example.labels})
    if dev_set:
        census(dev_set, labels)
    examples += extra_examples(extra_data, examples, dev_set, labels)
    if isinstance(adversary, Plan):
        adversary = adversary.fitted(examples)
    mixture = Mixture(kinds, examples, no_relation_label, symmetric, random_seed) if counterfactual else None

    with torch.random.fork_rng():
        torch.manual_seed(random_seed)
        network, usual_rate = _build(arch, labels, base, word_vectors)
        network.to(pick_device(device)).eval()
        examples = readable_examples(network, examples, dataset.name)
        model = Model(network, str(out), clusters=defence)
        job = attack_job(model, adversary) if adversary else None
        schedule = Schedule(
            num_epochs or _ARCHITECTURES[arch].epochs,
            batch_size or _ARCHITECTURES[arch].batch_size,
            learning_rate or usual_rate,
            random_seed,
            hardening=adversary is not None,
        )
        identity: dict[str, Any] = {
            "arch": arch,
            "base": base,
            "word_vectors_hash": hash_files(word_vectors) if word_vectors else None,
            "data_hash": found.hash,
            "extra_data_hash": Example(tuple(e.fingerprint for e in examples)).fingerprint if extra_data else None,
            "clusters_hash": defence.hash if defence else None,
            "adversarial": [adversary.name, settings.query_budget, adversarial_share] if adversary else None,
            "epochs": schedule.epochs,
            "batch_size": schedule.batch_size,
            "learning_rate": schedule.learning_rate,
            "seed": random_seed,
        }
        if mixture:
            identity["counterfactual"] = [list(mixture.kinds), sorted(symmetric), no_relation_label]
        if isinstance(adversary, Plan) and not adversary.is_ours:
            identity["recipe_hash"] = adversary.fingerprint(examples)

        with run_folder.exclusive(work):
            storage.check_room(work, network, schedule.epochs)
            storage.claim(work, identity)
            objectives: list[Objective] = []
            if job or defence:
                objectives.append(Adversarial(network, examples, model, job, adversarial_share or 0.1, random_seed))
            else:
                objectives.append(Supervised(network, examples, None))
            if mixture:
                objectives.append(Counterfactual(network, examples, defence, mixture))
            _run_epochs(Trainer(network, examples, objectives, schedule), schedule.epochs, work, model, dev_set)
            storage.save_model(target, network, defence, identity)
        shutil.rmtree(work)
    return load_model(out, device=device)


def _run_epochs(trainer: Trainer, epochs: int, work: Path, model: Model, dev: Dataset | None) -> None:
    storage.restore_checkpoint(work, trainer)
    while trainer.epochs_done < epochs:
        loss = trainer.run_epoch()
        storage.save_checkpoint(work, trainer)
        accuracy = f", dev accuracy {evaluate(model, dev)['accuracy']:.1%}" if dev else ""
        log.info("epoch %d of %d: loss %.3f%s", trainer.epochs_done, epochs, loss, accuracy)


def _build(arch: str, labels: list[str], base: str | None, word_vectors: PathLike | None) -> tuple[Any, float]:
    """The network, and the learning rate that suits it."""
    if arch == "pcnn":
        vectors = file_vectors(word_vectors) if word_vectors else encoder_vectors(base or SMALL_ENCODER)
        return Pcnn(labels, vectors), 2e-3
    from textattack_re.victims.bert import Bert

    network = Bert.from_base(labels, base or DEFAULT_BASE, entity_vectors=arch == "bert-entity")
    return network, 2e-4 if network.encoder.config.hidden_size <= _SMALL_ENCODER_WIDTH else 3e-5
