"""Any data that we read, as a TextAttack data set."""

from collections.abc import Sequence
from typing import Any, Unpack

import textattack

from textattack_re.core.errors import reject_unused
from textattack_re.core.example import Example
from textattack_re.formats.dataset import DataOptions, Dataset, entries
from textattack_re.ta.peers import Peers
from textattack_re.ta.text import to_input


class RelationDataset(textattack.datasets.Dataset):
    """`labels` are the model's, in its order. `options` are those of `textattack_re.Dataset`."""

    def __init__(self, data: Any, labels: Sequence[str], **options: Unpack[DataOptions]) -> None:
        if isinstance(data, Dataset):
            reject_unused("with a Dataset, which has its own", **options)
        dataset, labels = data if isinstance(data, Dataset) else Dataset(data, **options), list(labels)
        examples = [entry for entry in entries(dataset, labels) if isinstance(entry, Example)]
        is_pair = any(example.pair_start is not None for example in examples)
        peers = Peers(examples)
        rows = [(to_input(example, peers), labels.index(str(example.label))) for example in examples]
        super().__init__(rows, ("sentence1", "sentence2") if is_pair else ("text",), label_names=labels)
