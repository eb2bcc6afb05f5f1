"""One file for each kind of edit, and the constraints on them."""
