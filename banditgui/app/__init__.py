"""What surrounds the pages: commands, menus, files, preferences and unexpected faults."""
