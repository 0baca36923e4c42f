//! GLSL's types and versions, as far as the test has to know them.

use std::fmt;

use gpcogl::{Format, Scalar};

/// A scalar or a vector: the type of a cell, of a constant or of a matrix's column.
#[derive(Clone, Copy, PartialEq)]
pub struct Vector {
    pub scalar: Scalar,
    pub components: usize,
}

impl Vector {
    /// The 12 of 32 bits.
    pub fn all() -> impl Iterator<Item = Self> {
        [Scalar::Float, Scalar::Int, Scalar::Uint]
            .into_iter()
            .flat_map(|scalar| (1..=4).map(move |components| Self { scalar, components }))
    }

    pub fn named(name: &str) -> Self {
        let found = Self::all().find(|vector| vector.to_string() == name);
        found.unwrap_or_else(|| panic!("unknown type {name}"))
    }

    /// What stands before `vec` and `sampler`.
    pub fn prefix(self) -> &'static str {
        match self.scalar {
            Scalar::Float => "",
            Scalar::Int => "i",
            Scalar::Uint => "u",
            Scalar::Double => "d",
        }
    }
}

impl fmt::Display for Vector {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (self.components, self.scalar) {
            (1, Scalar::Float) => f.write_str("float"),
            (1, Scalar::Int) => f.write_str("int"),
            (1, Scalar::Uint) => f.write_str("uint"),
            (components, _) => write!(f, "{}vec{components}", self.prefix()),
        }
    }
}

/// How the library keeps an array, where that is not in 32 bits. The driver always does, and its result is rounded.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Storage(pub Option<Format>);

impl Storage {
    /// The one among the options of an array, such as `unorm8` in `vec3:unorm8:2d`.
    pub fn among(options: &[&str]) -> Self {
        use Format::*;
        let is_named = |format: &Format| options.contains(&format!("{format:?}").to_lowercase().as_str());
        Self([Unorm8, Unorm16, Float16, Uint8, Uint16, Int16, Float64].into_iter().find(is_named))
    }
}

#[derive(Clone, Copy)]
pub struct Version {
    pub number: u32,
    /// Empty, `es`, `core` or `compatibility`.
    pub profile: &'static str,
}

impl Version {
    /// Reads `130`, `300es`, `150core` and the like.
    pub fn named(name: &str) -> Self {
        let (number, suffix) = name.split_at(3);
        let profile = ["", "es", "core", "compatibility"].into_iter().find(|&profile| profile == suffix);
        Self { number: number.parse().expect("a version's number"), profile: profile.expect("a version's profile") }
    }

    pub fn is_es(self) -> bool {
        self.profile == "es"
    }

    /// Puts the `#version` line before the rest of a shader.
    pub fn heading(self, text: &str) -> String {
        let line = format!("#version {} {}", self.number, self.profile);
        format!("{}\n{text}", line.trim_end())
    }
}
