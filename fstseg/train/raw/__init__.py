"""Learning from text that is not segmented."""
