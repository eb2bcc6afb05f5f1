"""textattack attack --attack-from-file recipes/jiang_nvr.py ..."""

from textattack_re.ta import JiangNVR

attack = JiangNVR.from_command_line
