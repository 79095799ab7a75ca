"""Reading what course platforms send, and filling in what they take back."""
