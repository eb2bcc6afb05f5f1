"""textattack attack --attack-from-file recipes/re_gradient.py ..."""

from textattack_re.ta import REGradient

attack = REGradient.from_command_line
