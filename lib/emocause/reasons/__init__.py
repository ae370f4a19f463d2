"""Top reasons: themes, their counts and tests of difference, and the report."""
