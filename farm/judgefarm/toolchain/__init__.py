"""Finds or installs what judging needs: a browser, Node and the dependencies of apps."""
