"""Data sets, and one file for each format."""
