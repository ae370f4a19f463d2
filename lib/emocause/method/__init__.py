"""The method that both kinds of model share: queries, losses, decoding and scores."""
