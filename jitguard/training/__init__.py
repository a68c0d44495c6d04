"""From a labelled history to a model, and the measures of that model. scikit-learn's forests are fitted here."""
