"""Attack and defend relation classifiers. The names in `__all__`, here and in `textattack_re.ta`, are public."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from textattack_re.version import __version__

if TYPE_CHECKING:
    from textattack_re.analysis.compare import compare
    from textattack_re.analysis.report import report
    from textattack_re.data.dataset import Dataset
    from textattack_re.data.example import Entity, Example
    from textattack_re.defense.clusters import Clusters
    from textattack_re.errors import InputError
    from textattack_re.runs.attack import attack
    from textattack_re.runs.augment import augment
    from textattack_re.runs.certify import certify
    from textattack_re.runs.clustering import build_clusters
    from textattack_re.runs.evaluate import evaluate
    from textattack_re.runs.recipes import substitutes
    from textattack_re.runs.run_folder import Run
    from textattack_re.runs.train import train
    from textattack_re.victims.load import load_model

__all__ = [
    "Clusters",
    "Dataset",
    "Entity",
    "Example",
    "InputError",
    "Run",
    "__version__",
    "attack",
    "augment",
    "build_clusters",
    "certify",
    "compare",
    "evaluate",
    "load_model",
    "report",
    "substitutes",
    "train",
]

# Each is imported on first use, so that `--help` never waits for torch.
_HOMES = {
    "Clusters": "defense.clusters",
    "Dataset": "data.dataset",
    "Entity": "data.example",
    "Example": "data.example",
    "InputError": "errors",
    "Run": "runs.run_folder",
    "build_clusters": "runs.clustering",
    "compare": "analysis.compare",
    "load_model": "victims.load",
    "report": "analysis.report",
    "substitutes": "runs.recipes",
    **{name: f"runs.{name}" for name in ("attack", "augment", "certify", "evaluate", "train")},
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
