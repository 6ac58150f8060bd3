"""An ε-greedy agent to start from. BanditGUI makes one Agent for each run."""


class Agent:
    # A parameter whose default is a number, True or False becomes a setting, with a slider or a switch.
    def __init__(self, arms, rng, epsilon=0.1):
        self.arms = arms  # how many there are; here they are numbered from 0
        self.rng = rng  # a seeded numpy Generator
        self.epsilon = epsilon
        self.counts = [0] * arms
        self.totals = [0.0] * arms
        self.estimates = [0.0] * arms  # optional: a list of this name is shown as Q

    def choose(self, t):
        """Return the arm to pull at step t, which counts from 1."""
        if self.rng.random() < self.epsilon:
            return self.rng.integers(self.arms)
        best = max(self.estimates)
        tied = [arm for arm in range(self.arms) if self.estimates[arm] == best]
        return tied[0] if len(tied) == 1 else self.rng.choice(tied)

    def learn(self, arm, reward):
        """Called after each pull, with what the arm paid."""
        self.counts[arm] += 1
        self.totals[arm] += reward
        self.estimates[arm] = self.totals[arm] / self.counts[arm]
