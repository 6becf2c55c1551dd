"""The planner behind `plan`, `balance` and the computer as a player."""
