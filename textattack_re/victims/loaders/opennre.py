import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from textattack_re.core.errors import InputError
from textattack_re.core.files import hash_files
from textattack_re.victims.labels import read_labels
from textattack_re.victims.loader import is_a, register_loader
from textattack_re.victims.model import Model

_NAME = re.compile(r"wiki80_cnn_softmax|(wiki80|tacred)_bert(entity)?_softmax")


@register_loader("opennre", matches=lambda spec: isinstance(spec, str) and Path(spec).is_file(), last_resort=True)
def load(
    name: str,
    labels: Sequence[str] | None = None,
    base: str | None = None,
    max_length: int | None = None,
    entity_marking: str | None = None,
    device: Any = None,
) -> Model:
    """An OpenNRE checkpoint."""
    from textattack_re.victims.network import pick_device
    from textattack_re.victims.opennre import from_checkpoint

    path = Path(name)
    if entity_marking not in (None, "masks"):
        raise InputError(f"--entity-marking cannot be used with the model {name}, unless it is masks")
    if labels is None:
        if len(beside := list(path.parent.glob("*rel2id.json"))) != 1:
            raise InputError(f"{name}: if this is an OpenNRE checkpoint, name its rel2id file with --labels")
        labels = read_labels(beside[0])
    network = from_checkpoint(path, labels, base, max_length, entity_marking == "masks")
    return Model(network.to(pick_device(device)).eval(), name, hash_files(path), identified=True)


def _is_pretrained(spec: Any) -> bool:
    return isinstance(spec, str) and bool(_NAME.fullmatch(spec)) and not Path(spec).exists()


@register_loader("opennre-name", matches=_is_pretrained)
def load_pretrained(
    name: str,
    labels: Sequence[str] | None = None,
    base: str | None = None,
    max_length: int | None = None,
    entity_marking: str | None = None,
    device: Any = None,
) -> Model:
    """One of OpenNRE's pretrained models, such as wiki80_bert_softmax."""
    from textattack_re.victims.opennre import pretrained_files

    path, label_file, own_base = pretrained_files(name)
    max_length = max_length or (None if "cnn" in name else 80)
    return load(str(path), labels or read_labels(label_file), base or own_base, max_length, entity_marking, device)


@register_loader("softmax-nn", matches=is_a("SoftmaxNN"))
def adapt(live: Any) -> Model:
    """OpenNRE's live SoftmaxNN."""
    from textattack_re.victims.opennre import OpenNre

    return Model(OpenNre(live))
