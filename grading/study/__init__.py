"""What a student who works alone needs: progress, hints, the solution, and `make watch`."""
