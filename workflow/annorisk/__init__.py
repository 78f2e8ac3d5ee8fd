"""Learn which variants carry disease risk, and predict a person's risk."""

__version__ = "0.1.0"
