"""textattack attack --attack-from-file recipes/re_hard_label.py ..."""

from textattack_re.ta import REHardLabel

attack = REHardLabel.from_command_line
