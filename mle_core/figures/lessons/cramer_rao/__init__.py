"""The scenes of the lesson on the Cramér–Rao bound."""
