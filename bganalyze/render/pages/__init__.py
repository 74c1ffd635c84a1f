"""HTML: pages that stand by themselves, sites of them, and Anki cards."""
