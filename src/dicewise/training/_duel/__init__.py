"""Self-play for two players that follows every cup at once, and deals none."""
