//! Each step of the compiler, seen in the tree that it prints. The verifier runs after every pass.

mod analysis;
mod building;
mod fixture;
mod fusing;
mod lowering;
mod scheduling;
