"""fstseg inside other libraries, one module for each. See docs/pipelines.md."""
