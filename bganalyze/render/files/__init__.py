"""What other programs open: JSON, CSV, workbooks, Markdown and Anki decks."""
