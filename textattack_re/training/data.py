"""The examples that a training adds to its data, and those that it must leave out."""

from collections.abc import Sequence
from pathlib import Path

from textattack_re.core.errors import ExampleError, InputError, log
from textattack_re.core.example import Example
from textattack_re.core.files import PathLike
from textattack_re.core.record import SUCCESS
from textattack_re.engine import run_folder
from textattack_re.formats.dataset import Dataset, census
from textattack_re.formats.opennre import from_row
from textattack_re.training.objective import Trainable


def readable_examples(network: Trainable, examples: Sequence[Example], name: str) -> list[Example]:
    """In a corpus of documents, a few pairs are further apart than a network reads. They are left out."""
    kept, causes = [], []
    for number, example in enumerate(examples, 1):
        try:
            network.prepare([example])
            kept.append(example)
        except ExampleError as error:
            causes.append(f"{name}, example {number}: {error}")
    if len(causes) >= len(kept):
        raise InputError(causes[0])
    if causes:
        log.warning(
            "left out %d of %d examples that the model cannot read, such as %s", len(causes), len(examples), causes[0]
        )
    return kept


def extra_examples(
    sources: Sequence[PathLike], training: Sequence[Example], dev: Dataset | None, labels: list[str]
) -> list[Example]:
    """From data files, and the successes of run folders."""
    extra: list[Example] = []
    for source in sources:
        if manifest := run_folder.read_manifest(Path(source)):
            if run_folder.is_audit(manifest):
                raise InputError(f"{source} holds an audit; to train against its checks, use --counterfactual")
            added = _successes(source, training, dev)
        else:
            census(dataset := Dataset(source), labels)
            added = list(dataset)
        if unseen := {label for example in added for label in example.labels} - set(labels):
            raise InputError(f"{source}: the training data has no label {min(unseen)!r}")
        extra += added
    return extra


def _successes(run: PathLike, training: Sequence[Example], dev: Dataset | None) -> list[Example]:
    successes = [record for record in run_folder.Run(run).records() if record["status"] == SUCCESS]
    origins = {from_row(record["original"]).fingerprint for record in successes}
    outside = origins - {example.fingerprint for example in training}
    if leaked := outside & {example.fingerprint for example in dev or ()}:
        log.warning(
            "%s: %d successes come from the evaluation file, so scores on it will be too high", run, len(leaked)
        )
    elif outside:
        log.warning("%s: %d successes are not from the training data; never evaluate on their file", run, len(outside))
    return [from_row(record["perturbed"]) for record in successes]
