"""Window sizes, for `user.resize`."""

DESKTOP, SHORT, PHONE = (1280, 800), (1280, 420), (375, 667)
