import sys

from _fastsearch_command import main

sys.exit(main())
