//! The files that every shader can include.

const FILES: [(&str, &str); 3] = [
    ("gpcogl/complex.glsl", include_str!("complex.glsl")),
    ("gpcogl/double.glsl", include_str!("double.glsl")),
    ("gpcogl/random.glsl", include_str!("random.glsl")),
];

pub(super) fn text(name: &str) -> Option<&'static str> {
    FILES.iter().find(|file| file.0 == name).map(|file| file.1)
}

/// For a name that looks like one of theirs.
pub(super) fn advice(name: &str) -> Option<String> {
    name.starts_with("gpcogl/").then(|| format!(". The built-in ones are {}", FILES.map(|file| file.0).join(", ")))
}
