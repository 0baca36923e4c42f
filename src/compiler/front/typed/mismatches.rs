//! What to say of a call that fits no function.

use super::overloads::Signature;
use super::types::{Conversions, Type};
use crate::compiler::spirv::Number;

/// The forms that a message lists.
const SHOWN_FORMS: usize = 4;

/// Names of other languages, and GLSL's for the same.
#[rustfmt::skip]
const FOREIGN_NAMES: &[(&str, &str)] = &[
    ("lerp", "mix"), ("frac", "fract"), ("atan2", "atan"), ("fabs", "abs"), ("fmin", "min"), ("fmax", "max"),
    ("fmod", "mod, which takes the sign of the divisor"), ("rsqrt", "inversesqrt"), ("saturate", "clamp(x, 0.0, 1.0)"),
    ("tex2D", "texture"), ("ddx", "dFdx"), ("ddy", "dFdy"), ("mul", "the operator *"), ("log10", "log(x) / log(10.0)"),
    ("float2", "vec2"), ("float3", "vec3"), ("float4", "vec4"), ("int2", "ivec2"), ("int3", "ivec3"), ("int4", "ivec4"),
    ("sqrtf", "sqrt"), ("sinf", "sin"), ("cosf", "cos"), ("expf", "exp"), ("logf", "log"), ("powf", "pow"),
];

/// Describes a call that fits none of the candidates, which are `None` for a built-in function that is not listed here.
pub(super) fn describe(name: &str, arguments: &[Type<'_>], candidates: Option<&[Signature<'_>]>) -> String {
    let spelled = |types: &mut dyn Iterator<Item = &Type<'_>>| {
        format!("{name}({})", types.map(Type::to_string).collect::<Vec<_>>().join(", "))
    };
    let mut text = format!("for {}", spelled(&mut arguments.iter()));
    let Some(candidates) = candidates else { return text };
    if let Some(slip) = likely_slip(name, arguments, candidates) {
        text += &format!(": {slip}");
    }
    // Those that agree with the call in the most arguments, and among them in the earliest.
    let distance = |candidate: &Signature<'_>| {
        let differs =
            |(place, argument): (usize, &Type<'_>)| candidate.parameters.get(place).is_none_or(|it| it.ty != *argument);
        let differences: Vec<bool> = arguments.iter().enumerate().map(differs).collect();
        (differences.first().copied(), differences.iter().filter(|&&differs| differs).count())
    };
    let least = candidates.iter().map(distance).min();
    let nearest = candidates.iter().filter(|candidate| Some(distance(candidate)) == least).take(SHOWN_FORMS);
    let forms: Vec<_> = nearest.map(|form| spelled(&mut form.parameters.iter().map(|it| &it.ty))).collect();
    if forms.is_empty() { text } else { format!("{text}. There is {}", forms.join(" or ")) }
}

fn likely_slip(name: &str, arguments: &[Type<'_>], candidates: &[Signature<'_>]) -> Option<String> {
    if candidates.is_empty() {
        return Some(match FOREIGN_NAMES.iter().find(|(foreign, _)| *foreign == name) {
            Some((_, own)) => format!("GLSL has {own}"),
            None => "no function of this name is declared before the call".into(),
        });
    }
    let takes =
        |arguments: &[Type<'_>], conversions| candidates.iter().any(|it| it.costs(arguments, conversions).is_some());
    let has = |number| arguments.iter().any(|ty| ty.shape().is_some_and(|shape| shape.number == number));
    let sampler = arguments.first().and_then(Type::opaque_name).unwrap_or_default();
    let coordinates = arguments.get(1).and_then(Type::shape).filter(|_| !sampler.is_empty());
    let is_fetch = name.starts_with("texelFetch");
    let takes_a_point = name != "textureSize" && !name.contains("Proj");
    let lacks_level = || takes(&[arguments, &[Type::INT]].concat(), Conversions::All);
    let slip = match coordinates {
        _ if takes(arguments, Conversions::All) => {
            "GLSL ES converts no argument, so write 1.0 for 1, or float(i) for i"
        }
        Some(shape) if is_fetch && shape.is_real() => "it takes integer coordinates, such as ivec2(gl_FragCoord.xy)",
        Some(shape) if shape.rows != 2 && sampler.contains("2D") && takes_a_point => {
            "the coordinates have two components, as in gl_FragCoord.xy"
        }
        Some(shape) if shape.rows != 3 && sampler.ends_with("3D") && takes_a_point => {
            "the coordinates have three components, as in ivec3(gl_FragCoord.xy, gl_Layer)"
        }
        _ if sampler.ends_with("2D") && lacks_level() => "a 2D sampler needs a level, which is 0",
        _ if sampler.ends_with("3D") && lacks_level() => "a 3D sampler needs a level, which is 0",
        _ if sampler.ends_with("Rect") && name.contains("Lod") => "a rectangle sampler has no levels, so use texture",
        _ if sampler.ends_with("Rect") && takes(&arguments[..arguments.len() - 1], Conversions::All) => {
            "a rectangle sampler takes no level"
        }
        _ if has(Number::DOUBLE) && candidates.iter().all(|it| it.since.is_some_and(|since| since < 400)) => {
            "GLSL has this function only for floats, and <gpcogl/double.glsl> adds exp, log, pow, sin and cos"
        }
        _ => return None,
    };
    Some(slip.into())
}
