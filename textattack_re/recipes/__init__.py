"""One file for each recipe or family: its parts, its paper, and where it departs from that."""
