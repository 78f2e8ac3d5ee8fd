"""The estimators. They follow scikit-learn's conventions and read no files."""
