from hanfill.cli import main

raise SystemExit(main())
