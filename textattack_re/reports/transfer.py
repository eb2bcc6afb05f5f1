"""Whether the examples that fooled one model also fool another."""

from collections import Counter
from itertools import islice
from typing import Any

from textattack_re.core.files import check_version, read_json, write_json
from textattack_re.core.record import ERROR, SUCCESS, true_labels
from textattack_re.engine.jobs import Job
from textattack_re.engine.run_folder import TRANSFER, Run
from textattack_re.formats.opennre import from_row
from textattack_re.victims.model import Model

FORMAT_VERSION = 1


def read_transfer(run: Run) -> dict[str, Any]:
    """Counts for each other model, by its name."""
    path = run.folder / TRANSFER
    return check_version(read_json(path), path, "transfer counts", FORMAT_VERSION)["models"] if path.exists() else {}


def measure_transfer(run: Run, other: Model, name: str) -> None:
    stored, identity = read_transfer(run), [other.hash, other.clusters and other.clusters.hash]
    if other.identified and stored.get(name, {}).get("identity") == identity:
        return
    examples = (
        from_row(r[side]) for r in run.records() if r["status"] == SUCCESS for side in ("original", "perturbed")
    )
    answers = Job(other)(enumerate(examples))
    counts = Counter(examples=0, wrong=0, right_before=0, flipped=0)
    for pair in iter(lambda: list(islice(answers, 2)), []):
        if all(record["status"] != ERROR for record in pair):
            before, after = (record["prediction_before"] in true_labels(record) for record in pair)
            counts.update(examples=1, wrong=int(not after), right_before=int(before), flipped=int(before and not after))
    write_json(
        run.folder / TRANSFER,
        {"format_version": FORMAT_VERSION, "models": stored | {name: {**counts, "identity": identity}}},
    )
