//! The GLSL version that a shader declares.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Version {
    pub(crate) number: u32,
    pub(crate) is_es: bool,
    pub(crate) is_compatibility: bool,
}

impl Version {
    /// What GLSL takes a shader with no `#version` for.
    pub(super) const UNDECLARED: Self = Self { number: 110, is_es: false, is_compatibility: false };

    /// From the words after `#version`.
    pub(super) fn parse(words: &[&str]) -> Option<Self> {
        let (number, profile) = words.split_first()?;
        let number = number.parse().ok()?;
        let is_es = match (number, profile) {
            (100, []) | (300 | 310 | 320, ["es"]) => true,
            (110 | 120 | 130 | 140, []) => false,
            (150 | 330 | 400 | 410 | 420 | 430 | 440 | 450 | 460, [] | ["core" | "compatibility"]) => false,
            _ => return None,
        };
        Some(Self { number, is_es, is_compatibility: profile == ["compatibility"] })
    }

    /// The desktop version that has the same keywords.
    pub(super) fn desktop(self) -> u32 {
        match (self.is_es, self.number) {
            (false, number) => number,
            (true, 100) => 120,
            (true, 300) => 330,
            (true, _) => 430,
        }
    }

    /// In turn: the version to give glslang, and the desktop version by which calls are bound.
    ///
    /// Each version can express all older ones, once [`super::dialect`] has run. Loading 4.60's built-ins takes twice as
    /// long as 4.30's, so that is only the second try. The last is for a shader that is wrong at its own version, such
    /// as one of 1.20 that needs `max` of two integers to be an integer.
    pub(super) fn attempts(self) -> Vec<(&'static str, u32)> {
        match self.desktop() {
            own if self.is_es => vec![("320 es", own)],
            own @ ..=430 => vec![("430 core", own), ("460 core", own), ("460 core", 460)],
            440 => vec![("460 core", 440), ("460 core", 460)],
            own => vec![("460 core", own)],
        }
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let es = if self.is_es && self.number > 100 { " es" } else { "" };
        write!(f, "{}{}", self.number, if self.is_compatibility { " compatibility" } else { es })
    }
}
