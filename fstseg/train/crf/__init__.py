"""The conditional random field over the lattice: its examples, its features and their training."""
