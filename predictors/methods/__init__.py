"""Each method is a module with a `METHOD`. Naming them here loads no scikit-learn."""

NAMES = ("best", "lasso", "multiple-imputation", "drop-column", "smote")
