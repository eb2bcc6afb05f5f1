"""Tiny, randomly initialised Hugging Face models, with a tokenizer learned from the demo's sentences."""

import functools

import tokenizers
import torch
import transformers

import textattack_re as tre
from tests import toys

LABELS = list(toys.model.labels)
SPECIAL = {"bos_token": "<s>", "pad_token": "<pad>", "eos_token": "</s>", "unk_token": "<unk>", "mask_token": "<mask>"}
VOCABULARY = 600

_USUAL = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 24}
_SIZES = {
    "distilbert": {"dim": 16, "n_layers": 1, "n_heads": 2, "hidden_dim": 24},
    "xlnet": {"d_model": 16, "n_layer": 1, "n_head": 2, "d_head": 8, "d_inner": 24},
    "gpt2": {"n_embd": 16, "n_layer": 1, "n_head": 2},
    "llama": _USUAL | {"num_key_value_heads": 2},
    "mamba": {"hidden_size": 16, "num_hidden_layers": 1, "state_size": 4},
    "deberta-v2": _USUAL | {"pooler_hidden_size": 16},
    "luke": _USUAL | {"entity_vocab_size": 4, "entity_emb_size": 8},
    "t5": {"d_model": 16, "d_kv": 8, "d_ff": 24, "num_layers": 1, "num_heads": 2, "decoder_start_token_id": 1},
    "bart": {"d_model": 16, "init_std": 0.3}
    | {f"{part}_{size}": 2 for part in ("encoder", "decoder") for size in ("layers", "attention_heads", "ffn_dim")},
}


@functools.cache
def pieces():
    learner = tokenizers.ByteLevelBPETokenizer()
    texts = [example.text for example in tre.Dataset(toys.TRAIN)]
    learner.train_from_iterator(texts, VOCABULARY - 8, show_progress=False, special_tokens=list(SPECIAL.values()))
    return learner


def tokenizer(template="<s> $A </s>", **options):
    backend = tokenizers.Tokenizer.from_str(pieces().to_str())
    backend.post_processor = tokenizers.processors.TemplateProcessing(
        template, template.replace("$A", "$A </s> $B"), [("<s>", 0), ("</s>", 2)]
    )
    settings = SPECIAL | {"model_input_names": ["input_ids", "attention_mask"]} | options
    return transformers.PreTrainedTokenizerFast(tokenizer_object=backend, **settings)


def network(kind, head="AutoModelForSequenceClassification", **settings):
    defaults = {"vocab_size": VOCABULARY, "initializer_range": 0.3, "bos_token_id": 0, "pad_token_id": 1}
    defaults |= {"eos_token_id": 2} | ({} if "num_labels" in settings else {"id2label": dict(enumerate(LABELS))})
    config = transformers.AutoConfig.for_model(kind, **defaults | _SIZES.get(kind, _USUAL) | settings)
    torch.manual_seed(0)
    make = getattr(transformers, head)
    return getattr(make, "from_config", make)(config).eval()


def saved(folder, *parts):
    for part in parts:
        part.save_pretrained(folder)
    return folder
