"""textattack attack --attack-from-file recipes/jiang_nvj.py ..."""

from textattack_re.ta import JiangNVJ

attack = JiangNVJ.from_command_line
