"""A shop that prices orders."""
