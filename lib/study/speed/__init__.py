"""How fast the default `Extractor` is, and what its speed costs in accuracy."""
