"""Loads a Hugging Face model and its tokenizer, and says what identifies them and how much they read."""

import hashlib
import sys
from pathlib import Path
from typing import Any

from textattack_re.core.errors import InputError, first_line
from textattack_re.core.files import hash_files
from textattack_re.language.networks import quietly

with quietly():
    import transformers
    from transformers import AutoConfig, AutoTokenizer, PreTrainedTokenizerFast
    from transformers.models.auto.tokenization_auto import TOKENIZER_MAPPING, get_tokenizer_config


def fetch(
    kind: Any, name: str, failure: str, tokenizer_name: str | None = None, **options: Any
) -> tuple[Any, Any, list[str]]:
    """The model as the class `kind`, its tokenizer, and the weights that its files lack."""
    config = read_config(name, failure, **options)
    try:
        model, report = kind.from_pretrained(name, config=config, output_loading_info=True)
    except Exception as error:
        raise _cannot_load(failure, error, _saved_by(config)) from error
    return model, _read_tokenizer(tokenizer_name or name, failure, config), sorted(report["missing_keys"])


def fetch_trained(kind: Any, name: str, what: str) -> tuple[Any, Any]:
    model, tokenizer, missing = fetch(kind, name, f"{name} cannot be loaded as a {what}")
    if missing:
        raise InputError(f"{name} is not a trained {what}: it has no weights for {missing[0]}")
    return model, tokenizer


def read_config(name: str, failure: str, **options: Any) -> Any:
    stored: dict[str, Any] = {}
    try:
        stored = transformers.PretrainedConfig.get_config_dict(name)[0]
        config = AutoConfig.from_pretrained(name, **options)
        if stored.get("rope_parameters"):
            _translate_rope(config, dict(stored["rope_parameters"]))
    except Exception as error:
        raise _cannot_load(failure, error, stored.get("transformers_version")) from error
    return config


def _translate_rope(config: Any, rope: dict[str, Any]) -> None:
    """Version 4 ignores the `rope_parameters` of version 5, and would give other scores without a word."""
    direct = {key: rope.pop(key) for key in ("rope_theta", "partial_rotary_factor") if key in rope}
    defaults = type(config)()
    is_scaled = rope.get("rope_type", "default") != "default"
    needed = [*direct, "rope_scaling"] if is_scaled else list(direct)
    if "rope_theta" not in direct or not all(hasattr(defaults, key) for key in needed):
        raise ValueError("its rope_parameters have no equivalent here")
    config.update(direct | {"rope_scaling": rope} if is_scaled else direct)


def _read_tokenizer(name: str, failure: str, config: Any) -> Any:
    try:
        stored = get_tokenizer_config(name)
        extra = stored.get("extra_special_tokens")
        if (
            "backend" not in stored
            and stored.get("tokenizer_class") != "TokenizersBackend"
            and not isinstance(extra, list)
        ):
            return AutoTokenizer.from_pretrained(name)
        # Saved by version 5. Its tokenizer.json says it all, while the classes of version 4 would apply their defaults.
        usual: Any = next(filter(None, TOKENIZER_MAPPING.get(type(config), ())), None)
        is_plain = stored.get("tokenizer_class") == "TokenizersBackend" or usual is None
        inputs = stored.get("model_input_names") or (
            ["input_ids", "attention_mask"] if is_plain else usual.model_input_names
        )
        return PreTrainedTokenizerFast.from_pretrained(name, extra_special_tokens={}, model_input_names=inputs)
    except Exception as error:
        raise _cannot_load(failure, error, _saved_by(config)) from error


def _saved_by(config: Any) -> str | None:
    return getattr(config, "transformers_version", None)


def _cannot_load(failure: str, error: Exception, saved_by: str | None) -> InputError:
    message = f"{failure}: {first_line(error)[:300]}"
    if saved_by and saved_by.partition(".")[0] > transformers.__version__.partition(".")[0]:
        message += f". It was saved by transformers {saved_by}, and TextAttack runs on {transformers.__version__}"
    return InputError(message)


def revision(name: str, config: Any) -> str:
    if Path(name).exists():
        return hash_files(name)
    return hashlib.sha256(f"{name} {config._commit_hash}".encode()).hexdigest()


def position_limit(model: Any) -> int:
    """The most word pieces that it can read. XLNet and T5 have no limit."""
    limit = getattr(model.config, "max_position_embeddings", None) or -1
    if limit < 0:
        return sys.maxsize
    for name, module in model.named_modules():
        if name.endswith("position_embeddings") and getattr(module, "padding_idx", None) is not None:
            return limit - module.padding_idx - 1  # RoBERTa's positions start after the one for padding
    return limit
