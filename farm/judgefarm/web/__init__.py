"""Web pages on a store, for `view` and for a farm's server. They only read."""
