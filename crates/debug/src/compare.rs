//! Runs another program in step with this one.

use superstep_answers::{Comparison, Divergence, NamedVertex};
use superstep_base::{Error, Result, Value, counted, grouped};
use superstep_engine::Simulation;
use superstep_graph::Id;
use superstep_model::{Model, Status};
use superstep_programs::Source;

use crate::debuggee::Debuggee;
use crate::job::{history, pause, report_progress};
use crate::past::{reach, with_state};
use crate::tolerance::{Tolerance, all_ids};
use crate::wording::{contrasted, in_sentence, vertex_list};

pub struct Compared {
    pub comparison: Comparison,
    pub other_end: Result<Status>,
}

/// This run is followed no further than state `until`.
pub async fn compare(debuggee: &Debuggee, other: &Source, until: u32) -> Result<Compared> {
    let mut theirs = other.start(debuggee.start.setup().input(), &debuggee.options())?;
    if debuggee.has_processors() != (theirs.setup().model == Model::Processors) {
        return Err(Error::input("a processor program can only be compared with another processor program"));
    }
    let (mut divergence, mut waking, mut failure) = (None, None, None);
    let (alike, mut ran) = (Tolerance::for_values(&*debuggee.start), None);
    // An update and a superstep are no match for each other, so then only the ends are compared.
    // Nor are values that are scratch state, and a processor has no value before its end.
    let has_scratch = [&debuggee.source, other].iter().any(|source| source.outline().has_output);
    let is_same_unit = debuggee.start.setup().asynchronous == theirs.setup().asynchronous;
    let in_step = is_same_unit && !has_scratch && !debuggee.has_processors();
    let unit = debuggee.start.setup().unit();
    let subject = |id: &Id| {
        format!("{}{}", if debuggee.has_processors() { "processor " } else { "" }, debuggee.named_by_id(id).label)
    };
    for state in 0..u32::MAX {
        report_progress(format!("Comparing: {unit} {}", grouped(state)), None);
        let going = state <= until && reach(state).await;
        if !going && theirs.supersteps() < state {
            break;
        }
        // A run that has halted keeps its values. Of one that failed or was cut off, nothing more is known.
        let is_known = (going || state > until || history(|history| history.end() == Some(&Ok(Status::Halted))))
            && failure.is_none()
            && (theirs.supersteps() == state || theirs.status() == Some(Status::Halted));
        if in_step && divergence.is_none() && is_known {
            let superstep = state.checked_sub(1);
            let when = superstep.map_or(format!("before {unit} 0"), |superstep| format!("in {unit} {superstep}"));
            with_state(state.min(until), |ours| {
                let both = [ours, &*theirs];
                // Only a call or a request can change a value.
                let ids =
                    ran.take().filter(|_| !ours.reshaped() && !theirs.reshaped()).unwrap_or_else(|| all_ids(both));
                divergence = alike.differences(both, ids).first().map(|(id, values)| {
                    let text = format!(
                        "The values first part {when}, where {}.",
                        two_values(&debuggee.named_by_id(id).label, values)
                    );
                    Divergence { superstep, vertex: debuggee.named_by_id(id), text }
                });
                let due = both.map(due_ids);
                if divergence.is_none() && waking.is_none() {
                    let alone =
                        |i: usize| due[i].iter().find(|id| due[1 - i].binary_search(id).is_err()).map(|id| (id, i));
                    waking = [alone(0), alone(1)].into_iter().flatten().min().map(|(id, i)| {
                        let text = format!(
                            "The runs first part {when}, which leaves {} awake only {}.",
                            debuggee.named_by_id(id).label,
                            ["here", "in the other run"][i]
                        );
                        Divergence { superstep, vertex: debuggee.named_by_id(id), text }
                    });
                }
                ran = Some(due.concat());
            })
            .await;
        }
        failure = failure.or_else(|| theirs.step().err());
        pause().await;
    }

    let (supersteps, mut sentences) = (until.min(history(|history| history.supersteps())), Vec::new());
    let our_end = history(|history| history.end().cloned()).filter(|_| until == u32::MAX);
    let has_ended = our_end.is_some();
    let other_end = failure.map_or(Ok(theirs.status().unwrap_or(Status::Limit)), Err);
    let are_whole = matches!(our_end, None | Some(Ok(Status::Halted))) && other_end == Ok(Status::Halted);
    for (whose, end, took, unit) in [
        ("This", our_end, supersteps, unit),
        ("The other", Some(other_end.clone()), theirs.supersteps(), theirs.setup().unit()),
    ] {
        sentences.extend(match end {
            Some(Err(error)) => Some(format!("{whose} run fails in {unit} {took}: {}.", error.fault().message)),
            Some(Ok(Status::Limit)) => Some(format!("{whose} run has not ended after {}.", counted(took, unit))),
            _ => None,
        });
    }
    let mut differing: Vec<NamedVertex> = Vec::new();
    if are_whole {
        let between = |ours: &dyn Simulation| {
            Tolerance::for_values(ours).differences([ours, &*theirs], all_ids([ours, &*theirs]))
        };
        let differences = match has_ended {
            true => between(&*history(|history| history.last())),
            false => with_state(supersteps, between).await,
        };
        differing = differences.iter().map(|(id, _)| debuggee.named_by_id(id)).collect();
        sentences.push(differences.first().map_or("The last values are the same.".into(), |(id, values)| {
            format!(
                "The last values differ at {}: {}.",
                match debuggee.has_processors() {
                    true => debuggee.listed(&differing.iter().map(|it| it.slot).collect::<Vec<_>>()),
                    false => vertex_list(&differing),
                },
                two_values(&subject(id), values)
            )
        }));
    } else {
        sentences.push("So their results cannot be compared.".into());
    }
    sentences.push(match divergence.as_ref().or(waking.as_ref()) {
        Some(first) => first.text.clone(),
        None if has_scratch => "With `output`, only the results are compared, and not the way there.".into(),
        None if debuggee.has_processors() => {
            format!("This run takes {}, and the other {}.", counted(supersteps, unit), grouped(theirs.supersteps()))
        }
        None if !in_step => "Only one of them has barriers, so they cannot be compared on the way.".into(),
        None if !are_whole => "They agree as far as both have got.".into(),
        None if theirs.setup().asynchronous => "They agree after every update.".into(),
        None => "They agree at every barrier.".into(),
    });
    let (supersteps, text) = ([supersteps, theirs.supersteps()], sentences.join(" "));
    Ok(Compared { comparison: Comparison { divergence, waking, differing, supersteps, text }, other_end })
}

fn due_ids(state: &dyn Simulation) -> Vec<Id> {
    let mut ids: Vec<Id> = state.due().into_iter().map(|slot| state.setup().id(slot)).collect();
    ids.sort();
    ids
}

fn two_values(name: &str, values: &[Option<Value>; 2]) -> String {
    match values {
        [Some(ours), Some(theirs)] => {
            format!("{name} has {} in the other run", contrasted(ours, theirs).join(" here and "))
        }
        [Some(ours), None] => format!("{name} has {} here and is missing from the other run", in_sentence(ours)),
        [None, _] => format!("{name} exists only in the other run"),
    }
}
