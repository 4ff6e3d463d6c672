"""Drives Pintail and the reference, the ducklake extension of DuckDB, on one lake."""
