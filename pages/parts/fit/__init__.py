"""The pieces of the page that fits a visitor's own data."""
