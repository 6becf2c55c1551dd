"""What one side knows of a phase that has been played."""
