"""What each plot shows, as plain data. No Qt."""
