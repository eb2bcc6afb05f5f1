"""Whether the examples that fooled one model also fool another."""

from collections import Counter
from itertools import islice
from typing import Any

from textattack_re.data.opennre import from_row
from textattack_re.files import check_version, read_json, write_json
from textattack_re.runs.jobs import Job
from textattack_re.runs.records import ERROR, SUCCESS
from textattack_re.runs.run_folder import Run
from textattack_re.runs.settings import Settings
from textattack_re.victims.model import Model

FORMAT_VERSION = 1
_FILE = "transfer.json"


def read_transfer(run: Run) -> dict[str, Any]:
    """Counts for each other model, by its name."""
    path = run.folder / _FILE
    return check_version(read_json(path), path, "transfer counts", FORMAT_VERSION)["models"] if path.exists() else {}


def measure_transfer(run: Run, other: Model, name: str) -> None:
    stored, identity = read_transfer(run), [other.hash, other.clusters and other.clusters.hash]
    if other.hash and stored.get(name, {}).get("identity") == identity:
        return
    examples = (
        from_row(r[side]) for r in run.records() if r["status"] == SUCCESS for side in ("original", "perturbed")
    )
    answers = Job(other, Settings())(enumerate(examples))
    counts = Counter(examples=0, wrong=0, right_before=0, flipped=0)
    for pair in iter(lambda: list(islice(answers, 2)), []):
        if all(record["status"] != ERROR for record in pair):
            before, after = (record["prediction_before"] == record["original"]["relation"] for record in pair)
            counts.update(examples=1, wrong=int(not after), right_before=int(before), flipped=int(before and not after))
    write_json(
        run.folder / _FILE,
        {"format_version": FORMAT_VERSION, "models": stored | {name: {**counts, "identity": identity}}},
    )
