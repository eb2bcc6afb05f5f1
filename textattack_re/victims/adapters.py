"""A classifier saved as a LoRA or another PEFT adapter, with its base model elsewhere."""

from pathlib import Path
from typing import Any

from textattack_re.core.errors import InputError, first_line, import_extra
from textattack_re.core.files import hash_files
from textattack_re.language.networks import quietly
from textattack_re.victims import pretrained
from textattack_re.victims.calls import digest

with quietly():
    from transformers import AutoModelForSequenceClassification
    from transformers.utils import cached_file, find_adapter_config_file


def is_adapter(name: str) -> bool:
    try:
        return find_adapter_config_file(name) is not None
    except (OSError, ValueError):  # loading it as a whole model then says what is wrong
        return False


def fetch(name: str) -> tuple[Any, Any, str]:
    """The base model with the adapter in it, a tokenizer, and a hash of the two."""
    peft = import_extra("peft", "lora")
    failure = f"the adapter {name} cannot be loaded"
    try:
        base = peft.PeftConfig.from_pretrained(name).base_model_name_or_path
        weights = peft.utils.load_peft_weights(name, device="cpu")
    except Exception as error:
        raise InputError(f"{failure}: {first_line(error)}") from error
    head = [w for key, w in weights.items() if key.endswith(("classifier.weight", "score.weight", "out_proj.weight"))]
    options: dict[str, Any] = {"num_labels": len(head[-1])} if head else {}
    if _find(name, "config.json"):
        own_config = pretrained.read_config(name, failure)
        options = {"id2label": own_config.id2label, "problem_type": own_config.problem_type}
    model, tokenizer, missing = pretrained.fetch(
        AutoModelForSequenceClassification,
        base,
        f"{base}, the base of the adapter {name}, cannot be loaded",
        name if _find(name, "tokenizer_config.json") else base,
        **options,
    )
    if untrained := [key for key in missing if not any(saved.endswith(key) for saved in weights)]:
        raise InputError(f"{name} is not a trained classifier: neither it nor {base} has weights for {untrained[0]}")
    try:
        embeddings = next(key for key, part in model.named_modules() if part is model.get_input_embeddings())
        for key, table in weights.items():  # an adapter that added markers holds the longer table
            if key.endswith((f"{embeddings}.weight", f"{embeddings}.base_layer.weight")):
                model.resize_token_embeddings(len(table), mean_resizing=False)
        model = peft.PeftModel.from_pretrained(model, name).get_base_model()
    except Exception as error:
        raise InputError(f"{failure}: {first_line(error)}") from error
    own = hash_files(Path(find_adapter_config_file(name)).parent)
    return model, tokenizer, digest(own, pretrained.revision(base, model.config))


def _find(name: str, file: str) -> str | None:
    return cached_file(name, file, _raise_exceptions_for_missing_entries=False)
