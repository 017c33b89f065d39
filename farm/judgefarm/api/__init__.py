"""One function for each operation. `Client` and the commands both call these."""
