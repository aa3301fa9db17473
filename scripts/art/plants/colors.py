"""Colour ramps, shading, and the greens that the plants share."""

from collections.abc import Sequence

import numpy

from art.fields import Field

# Evenly spaced colours, each as 0xRRGGBB.
Ramp = Sequence[int]

GREEN = (0x3C6022, 0x5C8A2E, 0x8AB046)
DEEP = (0x2A4C24, 0x3F6E2E, 0x66943E)
FRESH = (0x4A7226, 0x74A034, 0xA6C454)
GLAUCOUS = (0x3C6034, 0x5E8A52, 0x92B278)
STEM = (0x466A24, 0x6A9234, 0x8AAC4A)


def along(ramp: Ramp, t: Field) -> Field:
    stops = numpy.linspace(0, 1, len(ramp))
    channels = ([color >> shift & 255 for color in ramp] for shift in (16, 8, 0))
    return numpy.stack([numpy.interp(t, stops, channel) for channel in channels], axis=-1)


def shade(colors: Field, light: Field) -> Field:
    """Weak channels fade first, so shadows grow richer instead of grey."""
    return numpy.clip(colors * light[..., None] ** (1.45 - colors / 290), 0, 255)
