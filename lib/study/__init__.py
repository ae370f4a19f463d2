"""The reproduction: corpora, configurations, run records, tables and plots."""
