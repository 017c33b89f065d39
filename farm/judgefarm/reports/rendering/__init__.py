"""A report as a document, and that as text, Markdown or HTML."""
