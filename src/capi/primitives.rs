//! The jobs on whole arrays that one cell's code cannot do fast.
