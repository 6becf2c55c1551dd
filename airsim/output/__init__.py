"""Results as programs get them, and the files that they leave."""
