"""textattack attack --attack-from-file recipes/re_typo.py ..."""

from textattack_re.ta import RETypo

attack = RETypo.from_command_line
