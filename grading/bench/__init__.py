"""What `make bench` is made of (docs/speed.md)."""
