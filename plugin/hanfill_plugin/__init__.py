"""hanfill's editor menus. They run in the editor's own Python (3.8 or later), so they use the standard library only."""
