"""How long a user waits, with a model of either kind."""
