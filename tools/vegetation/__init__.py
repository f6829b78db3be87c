"""Generates the vegetation atlases: python -m tools.vegetation"""
