//! Between a file's cells and a shader's, on the device.

use gpcogl::{ArrayId, CellType, Context, ProgramId, Rect, Scalar};

use super::signature::prefix_of;
use crate::Result;
use crate::formats::{Orientation, Size};

/// How cells move, apart from their change of type.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Shuffle {
    pub(super) swizzle: &'static str,
    pub(super) orientation: Orientation,
    /// What stands for an alpha that the cells lack, in place of 1.
    pub(super) alpha: Option<u16>,
}

impl Default for Shuffle {
    fn default() -> Self {
        Self { swizzle: "rgba", orientation: Orientation::default(), alpha: None }
    }
}

/// A pass that fills one array from another.
pub(super) struct Conversion {
    /// There is none if the two arrays are one.
    program: Option<ProgramId>,
    from: ArrayId,
    pub(super) to: ArrayId,
}

impl Conversion {
    /// It makes the array to fill, of such cells, unless `from` is that already.
    pub(super) fn if_needed(context: &Context, from: ArrayId, shuffle: Shuffle, cell: CellType) -> Result<Self> {
        let (read, width, height) = context.array_shape(from)?;
        if (read, shuffle) == (cell, Shuffle::default()) {
            return Ok(Self { program: None, from, to: from });
        }
        let Shuffle { swizzle, orientation, alpha } = shuffle;
        let (sampler, output) = (prefix_of(read.scalar()), CellType::new(cell.scalar(), cell.components() as u32)?);
        let axes = if orientation.transposes { "yx" } else { "xy" };
        let [x, y] = [("x", orientation.flips_x), ("y", orientation.flips_y)]
            .map(|(axis, flips)| if flips { format!("last.{axis} - at.{axis}") } else { format!("at.{axis}") });
        let least =
            if (read.scalar(), cell.scalar()) == (Scalar::Int, Scalar::Uint) { "value = max(value, 0);" } else { "" };
        let opaque = alpha
            .filter(|_| cell.components() == 4)
            .map(|alpha| format!("result.a = {output}({alpha}).a;"))
            .unwrap_or_default();
        let program = context.compile(format!(
            "#version 140
             uniform {sampler}sampler2DRect cells;
             out {output} result;
             void main() {{
                 ivec2 at = ivec2(gl_FragCoord.xy), last = textureSize(cells).{axes} - 1;
                 {sampler}vec4 value = texelFetch(cells, ivec2({x}, {y}).{axes}).{swizzle};
                 {least}
                 result = {output}(value);
                 {opaque}
             }}"
        ))?;
        let size = orientation.upright(Size { width, height });
        Ok(Self { program: Some(program), from, to: context.array_create(cell, size.width, size.height)? })
    }

    pub(super) fn run(&self, context: &Context) -> Result<()> {
        let Some(program) = self.program else { return Ok(()) };
        Ok(context.compute(program, Some(self.to), Rect::ALL, [("cells", self.from.into())])?)
    }
}
