"""The scenes of the lesson on tests and intervals."""
