"""What one side knows of a phase."""
