"""For `textattack attack --model-from-file`. Name your model in TEXTATTACK_RE_MODEL, as for `--model`.

To put the defence in front of it, name a clusters file in TEXTATTACK_RE_CLUSTERS.
"""

import os

from textattack_re.ta import ClusterDefense, RelationModelWrapper

model = RelationModelWrapper(os.environ["TEXTATTACK_RE_MODEL"])
if clusters := os.environ.get("TEXTATTACK_RE_CLUSTERS"):
    model = ClusterDefense(model, clusters)
