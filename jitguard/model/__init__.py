"""Fitting (scikit-learn), kept apart from loading, predicting and explaining (standard library)."""
