"""The challenges: their list, their flights and their medals."""
