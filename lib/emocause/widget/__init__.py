"""The demo and its editor."""
