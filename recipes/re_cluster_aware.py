"""textattack attack --attack-from-file recipes/re_cluster_aware.py ..."""

from textattack_re.ta import REClusterAware

attack = REClusterAware.from_command_line
