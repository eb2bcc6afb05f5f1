"""The words that a recipe would try at one place."""

from textattack_re.core.checked import checked
from textattack_re.core.errors import InputError
from textattack_re.core.settings import Settings
from textattack_re.engine.plan import RecipeLike, listing_plan
from textattack_re.formats.tokenize import from_text


@checked
def substitutes(text: str, start: int, end: int, recipe: RecipeLike = "re-fast") -> list[str]:
    """The inflected words that a recipe would try in place of `text[start:end]`."""
    if not 0 <= start < end <= len(text):
        raise InputError(f"[{start}, {end}) is empty or out of range for {len(text)} characters")
    plan, example = listing_plan(recipe, Settings()).fitted(()), from_text(text, breaks=(start, end))
    if (start, end) not in (offsets := example.offsets()):
        raise InputError(f"{text[start:end]!r} is not one word")
    position = offsets.index((start, end))
    edits = list(dict.fromkeys(edit for part in plan.parts for edit in part.edits.edits_at(example, position)))
    if allowed := plan.constraint_check(example):
        edits = [edit for edit, ok in zip(edits, allowed([(edit,) for edit in edits]), strict=True) if ok]
    # An edit may take the article before the word along.
    return [" ".join(edit.new[min(position - edit.start, len(edit.new) - 1) :]) for edit in edits]
