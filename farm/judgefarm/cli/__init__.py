"""The command line, which parses options, calls `api` and prints the results."""
