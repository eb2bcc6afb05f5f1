"""Model folders: safetensors, labels and a versioned configuration."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from textattack_re.core.errors import InputError, first_line
from textattack_re.core.files import check_version, read_json, write_json

if TYPE_CHECKING:
    from textattack_re.victims.bert import Bert
    from textattack_re.victims.network import Network
    from textattack_re.victims.pcnn import Pcnn

FORMAT_VERSION = 1
CONFIG = "textattack_re.json"
CLUSTERS = "clusters.json.gz"
_WEIGHTS = "model.safetensors"


def save(network: "Bert | Pcnn", folder: Path, arch: str, **details: Any) -> None:
    from safetensors.torch import save_model

    settings = network.save_assets(folder)
    save_model(network, str(folder / _WEIGHTS))
    config = {"format_version": FORMAT_VERSION, "arch": arch, "labels": network.labels, "settings": settings}
    write_json(folder / CONFIG, config | details)


def read_config(folder: Path) -> dict[str, Any]:
    return check_version(read_json(folder / CONFIG), folder / CONFIG, "a model's configuration", FORMAT_VERSION)


def load(folder: Path, device: str | None) -> "Network":
    import torch
    from safetensors.torch import load_model

    from textattack_re.victims.network import pick_device

    config = read_config(folder)
    kind: Any
    if config.get("arch") == "pcnn":
        from textattack_re.victims.pcnn import Pcnn as kind
    else:
        from textattack_re.victims.bert import Bert as kind
    try:
        with torch.random.fork_rng(devices=[]):  # building a network draws its first weights
            network = kind.from_assets(folder, config["labels"], config["settings"])
        load_model(network, folder / _WEIGHTS)
    except Exception as error:
        raise InputError(f"{folder}: the model folder is damaged: {first_line(error)}") from error
    return network.to(pick_device(device)).eval()
