"""Where other people's code runs: processes, images and containers."""
