from pairing import cli_with_keys, devbrowse_fields  # noqa: F401
