//! The jobs on whole arrays that one cell's code cannot do fast.

#![allow(dead_code)]

use std::rc::Rc;

use super::kernels::Kernels;
use super::store::Store;
use crate::gl::context::Gl;

#[derive(Clone, Debug)]
pub(crate) enum Primitive {}

pub(super) struct Primitives {
    gl: Rc<Gl>,
    kernels: Rc<Kernels>,
}

impl Primitives {
    pub(super) fn new(gl: &Rc<Gl>, kernels: &Rc<Kernels>) -> Self {
        Self { gl: gl.clone(), kernels: kernels.clone() }
    }

    pub(super) fn run(&self, primitive: Primitive, _store: &mut Store) {
        match primitive {}
    }
}
