"""The recipe of the default model's taggers. `__main__.py` has its steps."""
