"""Shows the results: as tables, against the targets, and as a chart."""
