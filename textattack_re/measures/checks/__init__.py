"""One file for each of the audit's checks."""
