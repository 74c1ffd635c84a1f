"""OGXM, the match format of OpenGammon and HedgeHog. Its White is the left seat."""
