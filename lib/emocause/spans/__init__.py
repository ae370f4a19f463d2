"""The everyday model: CD-MRC over spans."""
