"""The champion's guard: lookup tables that play heads-up as near an equilibrium as they can."""
