"""Statistics on what the store holds, their rendering, and imports and exports."""
