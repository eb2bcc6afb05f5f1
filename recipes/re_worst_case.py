"""textattack attack --attack-from-file recipes/re_worst_case.py ..."""

from textattack_re.ta import REWorstCase

attack = REWorstCase.from_command_line
