"""Each outcome method, whole, beside its paper's protocol written plainly in scikit-learn."""
