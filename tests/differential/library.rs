//! Runs a case through the library.

use gpcogl::{ArrayId, CellType, Context, Filter, ProgramId, Rect, Result, Scalar, Value, Variant};

use crate::call::Call;
use crate::case::Case;
use crate::grid::Grid;

/// The reasons for which the plain variant may stand in for a forced one.
const STATED_LIMITS: [&str; 7] = [
    "the variant has no loop to stage",
    "the box is smaller than the variant's tile",
    "the variant has too many instructions",
    "the variant's cells have too many variables",
    "the variant's cells would each need a loop of their own",
    "the variant needs too much shared memory",
    "the variant's cells together pass the device's limit on loop turns",
];

pub struct Program<'a> {
    context: &'a Context,
    id: ProgramId,
}

impl<'a> Program<'a> {
    pub fn compile(context: &'a Context, case: &Case) -> Result<Self> {
        let id = context.compile(case.version.heading(&case.text_with_doubles()))?;
        Ok(Self { context, id })
    }

    pub fn variants(&self) -> Result<Vec<Variant>> {
        self.context.variants(self.id)
    }

    pub fn force(&self, variant: Variant) -> Result<()> {
        self.context.force_variant(self.id, Some(variant))
    }

    pub fn explanation(&self) -> Result<String> {
        self.context.explain(self.id)
    }

    /// Says so if the latest call did not run as `variant`, unless that was for one of the stated limits.
    pub fn unexcused_stand_in(&self, variant: Variant) -> Result<Option<String>> {
        let explanation = self.explanation()?;
        let field = |name: &str| explanation.lines().find_map(|line| line.strip_prefix(name)).unwrap_or_default();
        let is_fine = field("variant: ") == variant.to_string() || STATED_LIMITS.contains(&field("stands in: "));
        Ok((!is_fine).then(|| format!("it ran as '{}': {}", field("variant: "), field("stands in: "))))
    }

    /// Returns the whole output array as the call leaves it.
    pub fn run(&self, call: &Call) -> Result<Grid> {
        let dst = self.upload(&call.dst)?;
        let (mut arrays, mut arguments) = (Vec::new(), Vec::new());
        for (input, grid) in &call.inputs {
            let own = grid.as_ref().map(|grid| self.upload(grid)).transpose()?;
            arrays.extend(own);
            if input.is_linear {
                self.context.array_set_filter(own.unwrap_or(dst), Filter::Linear)?;
            }
            arguments.push((input.name.clone(), Value::from(own.unwrap_or(dst))));
        }
        for (constant, numbers) in &call.constants {
            let is_matrix = numbers.len() > constant.column.components;
            for (index, column) in numbers.chunks(constant.column.components).enumerate() {
                let mut name = constant.name.clone();
                if is_matrix {
                    name += &format!("[{index}]");
                }
                arguments.push((name, value(constant.column.scalar, column)));
            }
        }
        let arguments = arguments.iter().map(|(name, value)| (name.as_str(), *value));
        self.context.compute(self.id, Some(dst), call.area, arguments)?;

        let mut result = call.dst.clone();
        let wide = self.converted(dst, wide_cell(&result)?)?;
        self.context.array_get(&mut result.words, wide, Rect::ALL)?;
        for array in arrays.into_iter().chain([wide]) {
            self.context.array_free(array)?;
        }
        Ok(result)
    }

    fn upload(&self, grid: &Grid) -> Result<ArrayId> {
        let wide = self.create(wide_cell(grid)?, grid.size())?;
        self.context.array_put(wide, &grid.words, Rect::ALL)?;
        let Some(format) = grid.storage.0 else { return Ok(wide) };
        self.converted(wide, CellType::from_format(format, grid.cell.components as u32)?)
    }

    fn create(&self, cell: CellType, [width, height, depth]: [u32; 3]) -> Result<ArrayId> {
        match depth {
            0 => self.context.array_create(cell, width, height),
            _ => self.context.array_create_3d(cell, width, height, depth),
        }
    }

    /// An array with this cell type, in exchange for the one that is given.
    fn converted(&self, array: ArrayId, cell: CellType) -> Result<ArrayId> {
        let (own, width, height) = self.context.array_shape(array)?;
        if own == cell {
            return Ok(array);
        }
        let other = self.create(cell, [width, height, self.context.array_depth(array)?.unwrap_or(0)])?;
        self.context.array_copy(other, 0, 0, array, Rect::ALL)?;
        self.context.array_free(array).map(|()| other)
    }
}

fn wide_cell(grid: &Grid) -> Result<CellType> {
    CellType::new(grid.cell.scalar, grid.cell.components as u32)
}

impl Drop for Program<'_> {
    fn drop(&mut self) {
        self.context.program_free(self.id).expect("a live program");
    }
}

fn value(scalar: Scalar, numbers: &[f64]) -> Value {
    macro_rules! value_of {
        ($scalar:ty) => {
            match *numbers {
                [x] => Value::from(x as $scalar),
                [x, y] => Value::from([x, y].map(|n| n as $scalar)),
                [x, y, z] => Value::from([x, y, z].map(|n| n as $scalar)),
                [x, y, z, w] => Value::from([x, y, z, w].map(|n| n as $scalar)),
                _ => unreachable!("a vector has 1 to 4 components"),
            }
        };
    }
    match scalar {
        Scalar::Float => value_of!(f32),
        Scalar::Int => value_of!(i32),
        _ => value_of!(u32),
    }
}
