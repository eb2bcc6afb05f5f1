"""Models under attack: our own networks, and loaders for everyone else's."""
