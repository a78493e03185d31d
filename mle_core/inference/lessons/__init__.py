"""The mathematics and example data that belong to particular lessons."""
