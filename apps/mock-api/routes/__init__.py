# ruff: noqa: N999 (the folder is loaded by path, under another name)
"""The routes, one module a resource."""
