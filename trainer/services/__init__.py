"""What both front ends do, one transaction each. The time comes in as an argument."""
