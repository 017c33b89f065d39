"""Drives Chrome over its DevTools pipe.

A case sends hundreds of small messages. Through Playwright's driver each costs several times what
it does here, and no message can be given up on when a page hangs.
"""
