"""The rules of typing that every interface shares: taking a suggestion, and answering in time."""
