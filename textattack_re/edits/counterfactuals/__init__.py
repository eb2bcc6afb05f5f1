"""Changed sentences with their new labels, to train on: one file for each of the audit's checks that they answer."""
