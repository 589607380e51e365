"""Learning a standard's rules from a segmented sample."""
