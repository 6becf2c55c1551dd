"""What every other package may use: errors, languages, spellings, files and size limits."""
