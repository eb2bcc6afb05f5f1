"""Clusters of words, and the encoder that puts them in front of a model."""
