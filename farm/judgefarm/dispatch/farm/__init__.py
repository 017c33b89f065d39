"""The farm as its users see it: its images, its containers, and batches sent to its server."""
