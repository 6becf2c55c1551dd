"""What the files that users write mean, and what is wrong with them."""
