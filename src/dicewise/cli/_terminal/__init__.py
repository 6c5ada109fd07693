"""Playing and retelling games in the terminal."""
