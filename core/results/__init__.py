"""What is kept of a simulation: averages, replays, studies and the leaderboard."""
