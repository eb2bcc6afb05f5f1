import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from textattack_re.core.errors import InputError, reject_unused
from textattack_re.language.networks import quietly
from textattack_re.victims.loader import is_a, register_loader
from textattack_re.victims.marking import check_marking
from textattack_re.victims.model import Model

_LUKE = "LukeForEntityPairClassification"
_is_holder = is_a("HuggingFaceModelWrapper", "TextClassificationPipeline")


def _names_one(spec: Any) -> bool:
    if not isinstance(spec, str):
        return False
    if Path(spec).exists():
        return Path(spec, "config.json").exists() or Path(spec, "adapter_config.json").exists()
    return bool(re.fullmatch(r"\w[\w.-]*(/[\w.-]+)?", spec))


@register_loader("huggingface", matches=_names_one, last_resort=True)
def load(
    name: str,
    labels: Sequence[str] | None = None,
    entity_marking: str | None = None,
    max_length: int | None = None,
    device: Any = None,
) -> Model:
    """The name or folder of a Hugging Face classifier, of LUKE, or of a LoRA adapter."""
    with quietly():
        import transformers

    from textattack_re.victims import adapters, pretrained
    from textattack_re.victims.network import pick_device

    place = pick_device(device)
    if adapters.is_adapter(name):
        model, tokenizer, revision = adapters.fetch(name)
    else:
        config = pretrained.read_config(name, f"{name}: not a model folder, nor a Hugging Face model")
        kinds = config.architectures or ()
        if any(kind.endswith(("ForCausalLM", "LMHeadModel", "ForConditionalGeneration")) for kind in kinds):
            raise InputError(f"{name} is not a trained classifier; to prompt it, write --model prompt:{name}")
        kind = getattr(transformers, _LUKE if _LUKE in kinds else "AutoModelForSequenceClassification")
        model, tokenizer = pretrained.fetch_trained(kind, name, "classifier")
        revision = pretrained.revision(name, model.config)
    network = adapt((model, tokenizer), labels, entity_marking, max_length).victim
    return Model(network.to(place), name, revision, identified=True)  # type: ignore[attr-defined]


@register_loader("transformers", matches=lambda spec: _is_holder(spec) or (isinstance(spec, tuple) and len(spec) == 2))
def adapt(
    live: Any, labels: Sequence[str] | None = None, entity_marking: str | None = None, max_length: int | None = None
) -> Model:
    """A live (model, tokenizer), a text-classification pipeline, or TextAttack's HuggingFaceModelWrapper."""
    from textattack_re.victims.huggingface import HuggingFace
    from textattack_re.victims.luke import Luke

    model, tokenizer = live if isinstance(live, tuple) else (live.model, live.tokenizer)
    if is_a("DataParallel", "DistributedDataParallel")(model):
        model = model.module
    if not hasattr(model, "config") or not hasattr(tokenizer, "model_max_length"):
        raise InputError("a pair must be a Hugging Face model and its tokenizer, in that order")
    if is_a(_LUKE)(model):
        reject_unused("with LUKE, which is given the entities' spans", entity_marking=entity_marking)
        return Model(Luke(model, tokenizer, labels, max_length).eval())
    return Model(HuggingFace(model, tokenizer, labels, check_marking(entity_marking, tokenizer), max_length).eval())
