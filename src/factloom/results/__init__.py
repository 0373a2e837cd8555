"""The one table that queries and learned relations give, its evidence, and its file formats."""
