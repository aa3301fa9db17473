"""Draws the built-in plant cards and tufts, the brush icon, and the demo's textures."""
