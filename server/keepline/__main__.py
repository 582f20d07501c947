import sys

from keepline.cli.main import main

sys.exit(main())
