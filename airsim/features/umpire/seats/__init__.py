"""A seat for each player: the briefing, served live, and nothing else."""
