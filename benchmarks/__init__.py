"""Speed, measured beside its peers. Run `make bench`."""
