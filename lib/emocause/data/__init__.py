"""Internal: documents, their clauses and the files that hold them."""
