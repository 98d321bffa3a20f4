"""Editor menus. Standard library only: the engine runs as a child process."""
