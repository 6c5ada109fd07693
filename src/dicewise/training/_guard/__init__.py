"""Teaching the champion's guard, by self-play over lookup tables."""
