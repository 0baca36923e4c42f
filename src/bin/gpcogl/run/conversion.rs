//! Between a file's cells and a shader's, on the device.

use gpcogl::{ArrayId, CellType, Context, ProgramId, Rect, Scalar};

use super::arrays;
use crate::Result;
use crate::formats::Orientation;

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
        let (read, size) = arrays::shape(context, from)?;
        if (read, shuffle) == (cell, Shuffle::default()) {
            return Ok(Self { program: None, from, to: from });
        }
        let Shuffle { swizzle, orientation, alpha } = shuffle;
        let (sampler, output) = (read.scalar().prefix(), CellType::new(cell.scalar(), cell.components() as u32)?);
        let axes = if orientation.transposes { "yx" } else { "xy" };
        let [x, y] = [("x", orientation.flips_x), ("y", orientation.flips_y)]
            .map(|(axis, flips)| if flips { format!("last.{axis} - at.{axis}") } else { format!("at.{axis}") });
        let least =
            if (read.scalar(), cell.scalar()) == (Scalar::Int, Scalar::Uint) { "value = max(value, 0);" } else { "" };
        let opaque = alpha
            .filter(|_| cell.components() == 4)
            .map(|alpha| format!("result.a = {output}({alpha}).a;"))
            .unwrap_or_default();
        let (shape, place) = match size.depth {
            Some(_) => ("3D", format!("ivec3(ivec2({x}, {y}).{axes}, gl_Layer)")),
            None => ("2D", format!("ivec2({x}, {y}).{axes}")),
        };
        let program = context.compile(format!(
            "#version 140
             uniform {sampler}sampler{shape} cells;
             out {output} result;
             void main() {{
                 ivec2 at = ivec2(gl_FragCoord.xy), last = textureSize(cells, 0).{axes} - 1;
                 {sampler}vec4 value = texelFetch(cells, {place}, 0).{swizzle};
                 {least}
                 result = {output}(value);
                 {opaque}
             }}"
        ))?;
        Ok(Self { program: Some(program), from, to: arrays::create(context, cell, orientation.upright(size))? })
    }

    /// Leaves only the two arrays.
    pub(super) fn free(&self, context: &Context) -> Result<()> {
        Ok(self.program.map_or(Ok(()), |program| context.program_free(program))?)
    }

    pub(super) fn run(&self, context: &Context) -> Result<()> {
        let Some(program) = self.program else { return Ok(()) };
        Ok(context.compute(program, Some(self.to), Rect::ALL, [("cells", self.from.into())])?)
    }
}
