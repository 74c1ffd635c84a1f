"""Makes the engine's weights. docs/training.md says how to run it."""
