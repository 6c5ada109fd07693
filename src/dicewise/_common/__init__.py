"""What both families of games share: their records, rules files and narration, and stored work."""
