"""Tests of the web build, in a real browser."""
