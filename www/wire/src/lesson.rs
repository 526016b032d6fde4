//! Lessons and exercises, as the host has prepared them.

use serde::{Deserialize, Serialize};
use superstep_answers::Mark;
use superstep_base::Value;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Lesson {
    pub title: String,
    pub steps: Vec<LessonStep>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct LessonStep {
    pub title: String,
    pub question: LessonPage,
    pub answer: LessonPage,
    /// As HTML, each with whether it is right.
    pub choices: Vec<(String, bool)>,
    /// What is to be typed, if that is the question. With neither this nor choices, the step asks for an action.
    pub expected: Option<Value>,
    /// The keys of the scenario that the answer changes. An action is done once they are as it has them.
    pub changes: Vec<String>,
}

/// Some text, and the view that goes with it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct LessonPage {
    /// It has only the tags that Markdown's own syntax makes.
    pub html: String,
    /// As a scenario file.
    pub scenario: String,
    /// One of [`POINTS`], or `line N`.
    pub point: String,
}

/// The parts of the page that a lesson can point at.
pub const POINTS: [&str; 11] = [
    "stage",
    "code",
    "params",
    "next",
    "sentence",
    "timeline",
    "lanes",
    "machine",
    "cluster",
    "inspector",
    "aggregators",
];

/// One vertex's value before and after a superstep, and whether it halted.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct VertexOutcome {
    pub name: String,
    pub before: Value,
    pub after: Value,
    pub halted: bool,
}

/// An exercise whose reference has run on every graph.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TriedExercise {
    /// Of the starting text.
    pub start: Mark,
    /// The exercise's `results`, as JSON.
    pub results: String,
}
