"""textattack attack --attack-from-file recipes/re_recombine.py ..."""

from textattack_re.ta import RERecombine

attack = RERecombine.from_command_line
