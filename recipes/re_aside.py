"""textattack attack --attack-from-file recipes/re_aside.py ..."""

from textattack_re.ta import attack_recipe

attack = attack_recipe("re-aside").from_command_line
