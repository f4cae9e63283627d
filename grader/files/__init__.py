"""Bytes in and out: text, tables, and writes that never leave half a file."""
