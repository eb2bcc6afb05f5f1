"""Scores, statistics and measures of text."""
