"""Work on data as people have it: bytes, doubles, volumes and filtered reads."""
