"""The edits that a sentence allows."""
