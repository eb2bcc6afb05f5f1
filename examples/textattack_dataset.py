"""For `textattack attack --dataset-from-file`. Name your data in TEXTATTACK_RE_DATA, as for `--data`."""

import os

from textattack_re import load_model
from textattack_re.ta import RelationDataset

# TextAttack compares label numbers, so they must be in the model's order.
dataset = RelationDataset(os.environ["TEXTATTACK_RE_DATA"], load_model(os.environ["TEXTATTACK_RE_MODEL"]).labels)
