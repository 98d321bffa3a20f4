from hanfill_training.cli import main

raise SystemExit(main())
