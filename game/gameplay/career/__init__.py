"""The career: jobs, loads, money and reputation. See docs/career.md."""
