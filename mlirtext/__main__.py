import sys

from .cli import exit_status

sys.exit(exit_status())
