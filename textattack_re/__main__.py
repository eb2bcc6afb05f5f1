import sys

from textattack_re.cli import main

sys.exit(main())
