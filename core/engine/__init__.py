"""The one loop, its random streams, and all the tuning that makes it fast."""
