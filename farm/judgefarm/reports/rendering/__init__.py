"""Turns a report into a document, and renders that as text, Markdown or HTML."""
