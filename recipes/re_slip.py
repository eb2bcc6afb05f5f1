"""textattack attack --attack-from-file recipes/re_slip.py ..."""

from textattack_re.ta import attack_recipe

attack = attack_recipe("re-slip").from_command_line
