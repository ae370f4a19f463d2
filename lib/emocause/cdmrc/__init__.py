"""Internal: CD-MRC (Cheng et al., TOIS 2023), from queries to decoded pairs."""
