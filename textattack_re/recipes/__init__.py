"""One file for each recipe or family: its parts, its paper, and where it departs from that.

Every command imports all of them, so a recipe imports its slower parts only when it is built.
"""
