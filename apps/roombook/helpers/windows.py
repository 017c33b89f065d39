"""Window sizes, for `user.resize`."""

DESKTOP, PHONE = (1280, 800), (375, 667)
SHORT_PHONE, PHONE_WITH_KEYBOARD = (375, 560), (375, 400)
