from typing import Any

from textattack_re.victims.loader import register_loader
from textattack_re.victims.model import Model


def _is_victim(spec: Any) -> bool:
    return callable(spec) and hasattr(spec, "labels") and not isinstance(spec, type)


@register_loader("own", matches=_is_victim, last_resort=True)
def load(victim: Any) -> Model:
    """An object that has `labels` and is called with a list of examples, live or as file.py:name."""
    return Model(victim)
