"""textattack attack --attack-from-file recipes/jiang_nvjr.py ..."""

from textattack_re.ta import JiangNVJR

attack = JiangNVJR.from_command_line
