"""Results as people read them: logs, tables, plots and pages."""
