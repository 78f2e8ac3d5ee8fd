"""`annorisk check`: the start of each input, through the readers that a run would use."""
