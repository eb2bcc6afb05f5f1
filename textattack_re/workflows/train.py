"""Trains one of the paper's three models, resuming from the last finished epoch."""

import json
import os
import random
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import torch

from textattack_re.core.checked import Count, Positive, PositiveShare, checked
from textattack_re.core.errors import ExampleError, InputError, log, reject_unused, unknown
from textattack_re.core.example import Example
from textattack_re.core.files import PathLike, atomic, hash_files
from textattack_re.core.outputs import check_output_folder
from textattack_re.core.progress import track
from textattack_re.core.record import SUCCESS
from textattack_re.core.settings import DEFAULT_SEED, Settings
from textattack_re.defense.clusters import Clusters, as_clusters
from textattack_re.engine import run_folder
from textattack_re.engine.plan import Plan, RecipeLike, make_plan
from textattack_re.formats.dataset import Dataset, as_dataset, census
from textattack_re.formats.opennre import from_row
from textattack_re.language.vectors import SMALL_ENCODER, encoder_vectors, file_vectors
from textattack_re.training.adversarial import AdversarialSampler
from textattack_re.training.loop import Trainer
from textattack_re.victims import folder
from textattack_re.victims.load import load_model
from textattack_re.victims.model import Model
from textattack_re.victims.network import pick_device
from textattack_re.victims.pcnn import Pcnn
from textattack_re.workflows.attack_runs import attack_job
from textattack_re.workflows.evaluate import evaluate

DEFAULT_BASE = "google-bert/bert-base-uncased"
_CHECKPOINT = "checkpoint.pt"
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
    extra_data: Sequence[PathLike] = (),
    num_epochs: Count | None = None,
    learning_rate: Positive | None = None,
    batch_size: Count | None = None,
    random_seed: int = DEFAULT_SEED,
    device: Any = None,
) -> Model:
    """Train `arch` ("bert", "bert-entity" or "pcnn"), write the model folder `out`, and return the model.

    `adversarial` names a recipe that attacks `adversarial_share` of the examples before each epoch, with `query_budget`
    queries for each. `extra_data` names run folders, whose successes are added, or data files.
    `dev` is only reported on.
    """
    if arch not in _ARCHITECTURES:
        raise unknown("architecture", arch, _ARCHITECTURES)
    base = None if base is None else os.fspath(base)
    if arch != "pcnn" or base:
        reject_unused("with --base or a BERT model", word_vectors=word_vectors)
    if adversarial is None:
        reject_unused("without --adversarial", query_budget=query_budget, adversarial_share=adversarial_share)
    settings = Settings(query_budget=query_budget or 200, random_seed=random_seed)
    adversary = make_plan(adversarial, settings) if adversarial else None
    target = check_output_folder(out).resolve()

    dataset, dev_set, defence = as_dataset(data), None if dev is None else as_dataset(dev), as_clusters(clusters)
    found = census(dataset)
    if dev_set:
        census(dev_set, found.labels)
    examples = list(dataset)
    examples += _extra_examples(extra_data, examples, dev_set, found.labels)
    epochs, batch_size = num_epochs or _ARCHITECTURES[arch].epochs, batch_size or _ARCHITECTURES[arch].batch_size
    with torch.random.fork_rng():
        torch.manual_seed(random_seed)
        network, usual_rate = _build(arch, found.labels, base, word_vectors)
        network.to(pick_device(device)).eval()
        _check_readable(network, examples, dataset.name)
        model = Model(network, str(out), clusters=defence)
        if isinstance(adversary, Plan):
            adversary = adversary.fitted(examples)
        job = attack_job(model, adversary) if adversary else None
        lessons = AdversarialSampler(examples, network, model, job, adversarial_share or 0.1, random_seed)
        trainer = Trainer(network, len(examples), epochs, batch_size, learning_rate or usual_rate, bool(adversary))
        training = {
            "arch": arch,
            "base": base,
            "word_vectors_hash": word_vectors and hash_files(word_vectors),
            "data_hash": found.hash,
            "extra_data_hash": Example(tuple(e.fingerprint for e in examples)).fingerprint if extra_data else None,
            "clusters_hash": defence and defence.hash,
            "adversarial": adversary and [adversary.name, adversary.settings.query_budget, adversarial_share],
            "epochs": epochs,
            "batch_size": batch_size,
            "learning_rate": learning_rate or usual_rate,
            "seed": random_seed,
        }
        work = target.with_name(f"{target.name}.partial")
        with run_folder.exclusive(work):
            run_folder.claim(work, training)
            for epoch in range(_restore(work, trainer, lessons), epochs):
                loss = _run_epoch(trainer, lessons, examples, epoch, random_seed)
                accuracy = f", dev accuracy {evaluate(model, dev_set)['accuracy']:.1%}" if dev_set else ""
                with atomic(work / _CHECKPOINT) as path:
                    torch.save(
                        {"epochs": epoch + 1, "trainer": trainer.state(), "lessons": json.dumps(lessons.state())}, path
                    )
                log.info("epoch %d of %d: loss %.3f%s", epoch + 1, epochs, loss, accuracy)
            with atomic(target) as finished:
                finished.mkdir()
                if defence:
                    defence.save(finished / folder.CLUSTERS)
                folder.save(network, finished, arch, clusters=defence is not None, training=training)
        shutil.rmtree(work)
    return load_model(out, device=device)


def _build(arch: str, labels: list[str], base: str | None, word_vectors: PathLike | None) -> tuple[Any, float]:
    """The network, and the learning rate that suits it."""
    if arch == "pcnn":
        return Pcnn(
            labels, file_vectors(word_vectors) if word_vectors else encoder_vectors(base or SMALL_ENCODER)
        ), 2e-3
    from textattack_re.victims.bert import Bert

    network = Bert.from_base(labels, base or DEFAULT_BASE, entity_vectors=arch == "bert-entity")
    return network, 2e-4 if network.encoder.config.hidden_size <= _SMALL_ENCODER_WIDTH else 3e-5


def _check_readable(network: Any, examples: Sequence[Example], name: str) -> None:
    for number, example in enumerate(examples, 1):
        try:
            network.prepare([example])
        except ExampleError as error:
            raise InputError(f"{name}, example {number}: {error}") from error


def _extra_examples(
    sources: Sequence[PathLike], training: Sequence[Example], dev: Dataset | None, labels: list[str]
) -> list[Example]:
    extra: list[Example] = []
    for source in sources:
        if not Path(source, run_folder.MANIFEST).exists():
            census(dataset := Dataset(source), labels)
            extra += dataset
            continue
        successes = [record for record in run_folder.Run(source).records() if record["status"] == SUCCESS]
        origins = {from_row(record["original"]) for record in successes}
        if unseen := {str(origin.label) for origin in origins} - set(labels):
            raise InputError(f"{source}: the training data has no label {min(unseen)!r}")
        outside = {origin.fingerprint for origin in origins} - {example.fingerprint for example in training}
        if leaked := outside & {example.fingerprint for example in dev or ()}:
            log.warning(
                "%s: %d successes come from the evaluation file, so scores on it will be too high", source, len(leaked)
            )
        elif outside:
            log.warning(
                "%s: %d successes are not from the training data; never evaluate on their file", source, len(outside)
            )
        extra += [from_row(record["perturbed"]) for record in successes]
    return extra


def _restore(work: Path, trainer: Trainer, lessons: AdversarialSampler) -> int:
    """The number of epochs that are done."""
    if not (work / _CHECKPOINT).exists():
        return 0
    state = torch.load(work / _CHECKPOINT, map_location="cpu", weights_only=True)
    trainer.restore(state["trainer"])
    lessons.restore({int(number): row for number, row in json.loads(state["lessons"]).items()})
    log.info("resuming after epoch %d", state["epochs"])
    return state["epochs"]


def _run_epoch(
    trainer: Trainer, lessons: AdversarialSampler, examples: Sequence[Example], epoch: int, seed: int
) -> float:
    """Each epoch is seeded apart, so a resumed run ends as an unbroken one does."""
    lessons.attack(epoch)
    rng = random.Random(f"{seed} {epoch}")
    torch.manual_seed(rng.getrandbits(32))
    batches = trainer.batches(examples, rng)
    losses = [trainer.step(lessons.batch(numbers, rng)) for numbers in track(batches, f"epoch {epoch + 1}")]
    return sum(losses) / len(losses)
