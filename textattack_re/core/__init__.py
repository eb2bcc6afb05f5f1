"""The types and contracts that every part shares. It imports nothing else of ours."""
