"""An event's players, rules and results, and the audit of its results sheet."""
