//! Remembering a choice, which takes longer to make than a small product takes to run.

use std::collections::HashMap;
use std::sync::Mutex;

use anyhow::Result;

use super::problem::Problem;
use super::workshop::lock;

/// A plan that has seen this many kinds of problem starts afresh.
const MOST: usize = 1024;
/// No choice depends on more of an address than its place in a cache line.
const LINE: u64 = 128;

/// The sides, the transposes, and each matrix's pitch and alignment.
type Key = ([usize; 3], [bool; 2], [(i32, u64); 3]);

/// What was chosen for each problem of one element type, on one card.
pub struct Memo<T>(Mutex<HashMap<Key, T>>);

impl<T> Default for Memo<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T: Copy> Memo<T> {
    /// The choice for `problem`. Only the first of its kind calls `choose`.
    pub fn get(
        &self,
        problem: &Problem,
        choose: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        let Problem { shape, a, b, c, transposed, .. } = *problem;
        let layouts = [a, b, c].map(|it| (it.pitch, it.data % LINE));
        let key = ([shape.m, shape.n, shape.k], transposed, layouts);
        let mut choices = lock(&self.0);
        if let Some(&choice) = choices.get(&key) {
            return Ok(choice);
        }
        if choices.len() == MOST {
            choices.clear();
        }
        Ok(*choices.entry(key).or_insert(choose()?))
    }
}
