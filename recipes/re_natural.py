"""textattack attack --attack-from-file recipes/re_natural.py ..."""

from textattack_re.ta import RENatural

attack = RENatural.from_command_line
