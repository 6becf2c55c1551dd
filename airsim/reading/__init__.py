"""Reads files into trees whose values know their lines, and checks them against models."""
