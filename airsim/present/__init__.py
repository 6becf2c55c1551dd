"""What results have in common: reports, words, logs, plots, pages and tables."""
