"""Annotated documents: their pairs as examples, and edits put back into them."""
