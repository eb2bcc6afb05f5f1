"""textattack attack --attack-from-file recipes/re_entity_swap.py ..."""

from textattack_re.ta import REEntitySwap

attack = REEntitySwap.from_command_line
