"""One lesson a file, written in the order it is read."""
