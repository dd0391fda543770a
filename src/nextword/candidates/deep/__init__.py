"""The deep model: a small neural language model that `train --deep` stores in the model file."""
