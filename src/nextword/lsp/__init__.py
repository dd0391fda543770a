"""The language server: completions and corrections in any editor."""
