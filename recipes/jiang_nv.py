"""textattack attack --attack-from-file recipes/jiang_nv.py ..."""

from textattack_re.ta import JiangNV

attack = JiangNV.from_command_line
