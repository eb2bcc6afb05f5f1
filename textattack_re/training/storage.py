"""What a training writes: a checkpoint after each epoch, and at last the model. Each appears whole or not at all."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch

from textattack_re.core.errors import InputError, first_line, log
from textattack_re.core.files import atomic
from textattack_re.defense.clusters import Clusters
from textattack_re.engine import run_folder
from textattack_re.training.loop import Trainer
from textattack_re.training.objective import Trainable
from textattack_re.victims import folder

_CHECKPOINT = "checkpoint.pt"
_WEIGHTS_IN_A_CHECKPOINT = 3  # the network's, and the optimiser's two averages


def check_room(work: Path, network: Trainable, epochs: int) -> None:
    """A new checkpoint is written beside the last one, and so is the model."""
    weights = sum(parameter.nbytes for parameter in network.parameters())
    checkpoint = _WEIGHTS_IN_A_CHECKPOINT * weights
    needed = checkpoint + (checkpoint if epochs > 1 else weights)
    if (work / _CHECKPOINT).exists():
        needed = weights
    if (free := shutil.disk_usage(work).free) < needed:
        raise InputError(
            f"{work}: no space for the checkpoints, which need at least {needed / 1e6:,.1f} MB where "
            f"{free / 1e6:,.1f} MB are free; make room, or choose another --out"
        )


def claim(work: Path, identity: dict[str, Any]) -> None:
    """Only the same training may resume. One that saved no epoch leaves nothing to protect."""
    manifest = run_folder.read_manifest(work)
    if manifest and "arch" in manifest["identity"] and not (work / _CHECKPOINT).exists():
        (work / run_folder.MANIFEST).unlink()
    run_folder.claim(work, identity)


def save_checkpoint(work: Path, trainer: Trainer) -> None:
    with _writing(work / _CHECKPOINT) as path, path.open("wb") as stream:
        torch.save(trainer.state(), stream)


def restore_checkpoint(work: Path, trainer: Trainer) -> None:
    if not (path := work / _CHECKPOINT).exists():
        return
    try:
        trainer.restore(torch.load(path, map_location="cpu", weights_only=True))
    except Exception as error:
        raise InputError(f"{path} is damaged ({first_line(error):.80}); delete it to start again") from error
    log.info("resuming after epoch %d", trainer.epochs_done)


def save_model(target: Path, network: Trainable, clusters: Clusters | None, training: dict[str, Any]) -> None:
    # A folder that exists may hold hidden files, or be a mount point, so it is filled and not replaced.
    staged = target / ".model" if target.exists() else target
    with _writing(staged, target) as path:
        path.mkdir()
        if clusters:
            clusters.save(path / folder.CLUSTERS)
        folder.save(network, path, training["arch"], clusters=clusters is not None, training=training)
    if staged != target:
        for entry in sorted(staged.iterdir(), key=lambda entry: entry.name == folder.CONFIG):
            entry.rename(target / entry.name)
        staged.rmdir()


@contextmanager
def _writing(path: Path, shown: Path | None = None) -> Iterator[Path]:
    try:
        with atomic(path) as temporary:
            yield temporary
    except Exception as error:  # torch, safetensors and tokenizers each report a full disk with a class of their own
        cause = error.__context__ if isinstance(error.__context__, OSError) else error
        reason = getattr(cause, "strerror", None) or first_line(cause)
        raise InputError(
            f"{shown or path} cannot be written: {reason}; the same command resumes after the last saved epoch"
        ) from error
