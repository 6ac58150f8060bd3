"""The agents, a family a file. In each file the rules come first, and then their settings and words."""
