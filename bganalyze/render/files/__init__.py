"""What other programs open: JSON, CSV, workbooks and Markdown."""
