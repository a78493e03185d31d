"""The kinds of problem. What a kind draws, and in what order, is part of the code's format."""
