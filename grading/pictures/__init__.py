"""Pictures of what each thread did, drawn from the trace of one run on the simulator."""
