"""Each file format, to and from plain tables and arrays."""
