"""Models under attack: our own, adapters for others, and training."""
