//! A moment of a run.

use superstep_wire::Model;

/// A third of a superstep, as it is shown. The names are Pregel's, and the other models have three of their own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Beat {
    Compute,
    Send,
    Barrier,
}

impl Beat {
    pub const ALL: [Self; 3] = [Self::Compute, Self::Send, Self::Barrier];

    pub fn name(self, model: Model) -> &'static str {
        match model {
            Model::Pregel | Model::Processors => ["Compute", "Send", "Barrier"][self as usize],
            Model::Gas => ["Gather", "Apply", "Scatter"][self as usize],
            Model::Graphx => ["Vprog", "Send", "Merge"][self as usize],
        }
    }

    /// The function that runs in it, where a program has one for each beat.
    pub fn function(self, model: Model) -> Option<&'static str> {
        match model {
            Model::Pregel | Model::Processors => None,
            Model::Gas => Some(["gather", "apply", "scatter"][self as usize]),
            Model::Graphx => Some(["vprog", "send_msg", "merge_msg"][self as usize]),
        }
    }
}

/// The number of beats since the start.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position(u64);

impl Position {
    pub const START: Self = Self(0);

    pub fn at(superstep: u32, beat: Beat) -> Self {
        Self(1 + 3 * u64::from(superstep) + beat as u64)
    }

    /// The barrier after so many supersteps.
    pub fn after(supersteps: usize) -> Self {
        Self(3 * supersteps as u64)
    }

    pub fn superstep(self) -> Option<u32> {
        self.0.checked_sub(1).map(|beats| u32::try_from(beats / 3).unwrap_or(u32::MAX))
    }

    pub fn beat(self) -> Option<Beat> {
        self.0.checked_sub(1).map(|beats| Beat::ALL[(beats % 3) as usize])
    }

    pub fn moved(self, beats: i64) -> Self {
        Self(self.0.saturating_add_signed(beats))
    }
}
