"""textattack attack --attack-from-file recipes/re_strict.py ..."""

from textattack_re.ta import REStrict

attack = REStrict.from_command_line
