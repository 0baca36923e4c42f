//! The jobs on whole arrays that one cell's code cannot do fast.

#![allow(dead_code)]

use crate::runtime::primitives::Primitive;
use crate::runtime::{Command, Work};

fn job(primitive: Primitive) -> (Command, [Work; 2]) {
    (Command::Primitive(primitive), [Work::Sort, Work::Fft])
}
