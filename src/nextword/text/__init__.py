"""The one tokenizer, for training and typing, and the word lists."""
