"""The files that users write: reading, overrides, validation."""
