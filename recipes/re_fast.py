"""textattack attack --attack-from-file recipes/re_fast.py ..."""

from textattack_re.ta import REFast

attack = REFast.from_command_line
