//! What a shader takes and gives: what it [declares](declared), before any pass has run, and what it [uses](used).

mod declared;
pub(crate) mod interface;
pub(crate) mod required;
pub(crate) mod resources;
pub(crate) mod stage;
mod used;

pub(crate) use self::declared::{declared, glsl_member_name};
pub(crate) use self::used::{check_mentions, inputs_at, mark_uses};
