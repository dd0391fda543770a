"""Training the deep model. Only `module` and `trainer` need PyTorch."""
