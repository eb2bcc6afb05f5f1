from pathlib import Path
from typing import Any

from textattack_re.core.files import hash_files
from textattack_re.defense.clusters import Clusters
from textattack_re.victims import folder
from textattack_re.victims.loader import register_loader
from textattack_re.victims.model import Model


@register_loader("trained", matches=lambda spec: isinstance(spec, str) and Path(spec, folder.CONFIG).exists())
def load(name: str, device: Any = None) -> Model:
    """A folder from `train`."""
    path = Path(name)
    clusters = Clusters.load(path / folder.CLUSTERS) if folder.read_config(path).get("clusters") else None
    return Model(folder.load(path, device), name, hash_files(path), clusters, identified=True)
