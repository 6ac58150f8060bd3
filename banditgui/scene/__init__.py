"""The picture of a bandit in play: arms as things, agents as characters, and their rule in numbers."""
