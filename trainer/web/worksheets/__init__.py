"""Printed worksheets and table tests."""
