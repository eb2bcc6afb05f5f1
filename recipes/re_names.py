"""textattack attack --attack-from-file recipes/re_names.py ..."""

from textattack_re.ta import attack_recipe

attack = attack_recipe("re-names").from_command_line
