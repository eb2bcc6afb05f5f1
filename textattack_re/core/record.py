"""What became of one example: a line of results.jsonl."""

from typing import Any

Record = dict[str, Any]

SUCCESS, FAILED, SKIPPED, ERROR = "success", "failed", "skipped", "error"
MODEL_RAISED, ATTACK_RAISED = RAISED = ("the model raised ", "the attack or its model raised ")
ABSTAINED = "(no answer)"  # stands in a record for the prediction of a model that gave none


def true_labels(record: Record) -> list[str]:
    return [record["original"]["relation"], *record["original"].get("other_relations", ())]


def has_raised(record: Record) -> bool:
    """Whether the example ended in an error that another try might not meet."""
    return record["status"] == ERROR and record["reason"].startswith(RAISED)
