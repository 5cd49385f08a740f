//! All that the kernels need to know of the types.

use std::any::type_name;

use anyhow::{Result, bail};
use cuda_kit::Defines;
use pattern_kit::{Kind, unsigned_type};
use radix_sort::{Key, Order};

pub(crate) struct Format {
    /// The definitions that the sort's `keys.cuh` asks for.
    pub defines: Defines,
    /// The bytes of a key and its value.
    pub item_bytes: usize,
}

impl Format {
    pub(crate) fn of_keys<K: Key>(order: Order) -> Result<Self> {
        Self::new::<K>(order, "unsigned", 0)
    }

    pub(crate) fn of_pairs<K: Key, V>(order: Order) -> Result<Self> {
        let Ok(word) = unsigned_type::<V>() else {
            bail!(
                "a value has 1, 2, 4 or 8 bytes and is aligned to its size, which {} is \
                 not; merge indices, and gather the values by them",
                type_name::<V>()
            );
        };
        Self::new::<K>(order, word, size_of::<V>())
    }

    fn new<K: Key>(order: Order, value: &str, value_bytes: usize) -> Result<Self> {
        let sign = if K::KIND == Kind::Unsigned { "Key(0)" } else { "TOP_BIT" };
        let reverse = if order == Order::Descending { "~" } else { "" };
        let defines = Defines::new()
            .set("KEY", unsigned_type::<K>()?)
            .set("VALUE", value)
            .set("PAIRS", value_bytes > 0)
            .set("FLIP_ALWAYS", format_args!("{reverse}{sign}"))
            .set(
                "FLIP_IF_NEGATIVE",
                if K::KIND == Kind::Float { "~TOP_BIT" } else { "0" },
            );
        Ok(Self { defines, item_bytes: size_of::<K>() + value_bytes })
    }

    /// A thread's places in a large tile: an odd number that leaves room in shared
    /// memory for several blocks.
    pub(crate) fn items(&self) -> usize {
        match self.item_bytes {
            ..=4 => 23,
            5..=8 => 15,
            _ => 9,
        }
    }
}
