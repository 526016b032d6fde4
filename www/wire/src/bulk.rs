//! Long lists of plain numbers travel as their bytes, which is many times as fast as one number at a time.

use bytemuck::Pod;
use serde::{Deserialize, Deserializer, Serializer};

pub fn serialize<T: Pod, S: Serializer>(items: &[T], out: S) -> Result<S::Ok, S::Error> {
    out.serialize_bytes(bytemuck::cast_slice(items))
}

pub fn deserialize<'de, T: Pod, D: Deserializer<'de>>(input: D) -> Result<Vec<T>, D::Error> {
    <&[u8]>::deserialize(input).map(bytemuck::pod_collect_to_vec)
}

/// Cells are mostly numbers. Those go as one array, and each other cell follows with its index.
pub mod cells {
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use crate::Cell;

    #[derive(Serialize, Deserialize)]
    struct SplitCells<C>(#[serde(with = "super")] Vec<f64>, Vec<(u32, C)>);

    pub fn serialize<S: Serializer>(cells: &[Cell], out: S) -> Result<S::Ok, S::Error> {
        let numbers = cells.iter().map(|cell| if let Cell::Number(number) = cell { *number } else { 0.0 });
        let others = (0..).zip(cells).filter(|(_, cell)| !matches!(cell, Cell::Number(_)));
        SplitCells(numbers.collect(), others.collect()).serialize(out)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(input: D) -> Result<Vec<Cell>, D::Error> {
        let SplitCells(numbers, others) = SplitCells::deserialize(input)?;
        let mut cells: Vec<Cell> = numbers.into_iter().map(Cell::Number).collect();
        others.into_iter().for_each(|(place, cell)| cells[place as usize] = cell);
        Ok(cells)
    }
}

#[derive(serde::Serialize, Deserialize)]
#[serde(remote = "superstep_graph::Names")]
pub enum NamesDef {
    Ints(#[serde(with = "self")] Vec<i64>),
    Texts(Vec<std::sync::Arc<str>>),
}
