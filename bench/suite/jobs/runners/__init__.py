"""A module for each way to run a job. All but `from_c` define a `Run`, and run in a `Worker`."""
