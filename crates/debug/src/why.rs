//! Why this value: the call that last changed it, what mattered to that call, and so on back.

use superstep_answers::{Cause, CauseKind, Chain, ChainLink, Question};
use superstep_base::{Error, Result, Value, counted, grouped, listed};
use superstep_engine::{Effects, Fold, StepInputs, VertexCall};
use superstep_programs::Detail;

use crate::blame::VertexAction;
use crate::debuggee::{Debuggee, TracedCall, inbox};
use crate::job::{each, history, pause, report_progress};
use crate::past::{BackwardReader, VertexSnapshot, reach, require, with_state};
use crate::tolerance::distance;
use crate::weigh::{Effort, strength, weigh};
use crate::wording::{contrasted, in_sentence, on_line};
use crate::{edgewise, past};

const CHAIN_EFFORT: Effort = Effort { singly: 48, listed: 5, calls: 80 };
const SINGLE_LINK_EFFORT: Effort = Effort { singly: 400, listed: 100, calls: 600 };

pub async fn chain(debuggee: &Debuggee, question: Question) -> Result<Chain> {
    let mut analysis = CallAnalysis { debuggee, past: BackwardReader::new(debuggee), thorough: false };
    let (mut links, mut next) = (Vec::<ChainLink>::new(), Some(question));
    while let Some(question) = next
        && let Some(link) = analysis.link(question).await?
    {
        let (now, last) = (link.superstep.unwrap_or(0), links.first().and_then(|link| link.superstep));
        let share = last.map(|last| 1.0 - now as f32 / last.max(1) as f32);
        report_progress(format!("Following causes back: {} {}", debuggee.start.setup().unit(), grouped(now)), share);
        next = link.causes.iter().find_map(|cause| cause.question);
        links.push(link);
        pause().await;
    }
    links.reverse();
    Ok(Chain { links })
}

pub async fn one_link(debuggee: &Debuggee, question: Question) -> Result<ChainLink> {
    let link = CallAnalysis { debuggee, past: BackwardReader::new(debuggee), thorough: true }.link(question).await?;
    link.ok_or_else(|| Error::input("no vertex had a part in this"))
}

/// The one thing about a call that is to be explained.
#[derive(Clone, Copy)]
enum Aspect {
    Value,
    MailTo(u32),
    Contribution(usize),
    RequestFor(u32),
}

impl Aspect {
    fn of(self, effects: &Effects) -> Value {
        match self {
            Self::Value => effects.value.clone(),
            Self::MailTo(slot) => Value::List(
                effects.sent.iter().filter(|(target, _)| *target == slot).map(|(_, message)| message.clone()).collect(),
            ),
            Self::Contribution(index) => Value::List(effects.aggregated[index].iter().cloned().collect()),
            Self::RequestFor(slot) => {
                let requests = effects.requested.iter().filter(|(vertex, _)| *vertex == slot);
                Value::List(requests.map(|(_, value)| value.clone().unwrap_or_default()).collect())
            }
        }
    }

    /// What would have come of the call in place of the `actual` result.
    fn otherwise(self, actual: &Value, result: &Option<Value>) -> String {
        let Some(result) = result else { return "the call fails".into() };
        let told = |items: &[Value]| match (items, actual.items()) {
            ([], _) => "nothing".to_owned(),
            ([one], Some([real])) => contrasted(one, real)[0].clone(),
            _ => in_sentence(result),
        };
        match (self, result.items().unwrap_or_default()) {
            (Self::Value, _) => format!("the value is {}", contrasted(result, actual)[0]),
            (Self::MailTo(_), items) => format!("it sends {}", told(items)),
            (Self::Contribution(_), items) => format!("it gives {}", told(items)),
            (Self::RequestFor(_), []) => "it makes no request".into(),
            (Self::RequestFor(_), _) => "it makes another request".into(),
        }
    }
}

/// A call as it was, which experiments vary.
struct Original {
    aspect: Aspect,
    inputs: StepInputs,
    call: VertexCall,
    mail: Vec<(u32, Value)>,
    inbox: Vec<Value>,
    watched: TracedCall,
    actual: Value,
}

struct CallAnalysis<'a> {
    debuggee: &'a Debuggee,
    past: BackwardReader<'a>,
    thorough: bool,
}

impl CallAnalysis<'_> {
    async fn link(&mut self, question: Question) -> Result<Option<ChainLink>> {
        if self.debuggee.is_edgewise() {
            let effort = if self.thorough { SINGLE_LINK_EFFORT } else { CHAIN_EFFORT };
            return edgewise::why::link(self.debuggee, &mut self.past, question, effort).await.map(Some);
        }
        let (sender, superstep, aspect) = match question {
            Question::Value { vertex, after } => return self.value(vertex, after).await.map(Some),
            Question::Mail { sender, superstep, target } => {
                (sender, superstep, Aspect::MailTo(self.debuggee.known(target)?.slot))
            }
            Question::Request { sender, superstep, vertex } => {
                (sender, superstep, Aspect::RequestFor(self.debuggee.known(vertex)?.slot))
            }
            Question::Aggregate { index, superstep } => match self.contributor(index, superstep).await? {
                Some((sender, superstep)) => (sender, superstep, Aspect::Contribution(index)),
                None => return Ok(None),
            },
        };
        require(superstep).await?;
        let Some(original) = self.original(self.debuggee.known(sender)?.slot, superstep, aspect).await? else {
            return Ok(None);
        };
        let link = self.explain(question, &original).await;
        // A call that only passed on what the vertex already held adds nothing to a chain.
        let only_held = original.watched.effects.value == original.call.value
            && link.causes.first().is_some_and(|cause| cause.kind == CauseKind::EarlierValue);
        if only_held && !self.thorough && matches!(aspect, Aspect::MailTo(_)) {
            return self.value(sender, superstep.checked_sub(1)).await.map(Some);
        }
        Ok(Some(link))
    }

    async fn value(&mut self, slot: u32, after: Option<u32>) -> Result<ChainLink> {
        let state = after.map_or(0, |superstep| superstep.saturating_add(1));
        reach(state).await;
        let state = state.min(history(|history| history.supersteps()));
        let (vertex, question) = (self.debuggee.known(slot)?, Question::Value { vertex: slot, after });
        let name = vertex.label.clone();
        let (value, text) = (Value::None, String::new());
        let mut link =
            ChainLink { question, vertex, superstep: None, value, line: None, text, causes: vec![], more: false };
        report_progress(format!("Looking for the last change of {name}"), None);
        let Some((superstep, _, after)) = self.past.last(slot, state, |a, b| a.value != b.value).await else {
            link.value = self.debuggee.start.value(slot);
            link.text = match self.debuggee.start.vertex_status(slot).exists {
                true => {
                    format!("{name} still has its first value, {}: no call has changed it.", in_sentence(&link.value))
                }
                false => format!("{name} has never been a vertex."),
            };
            return Ok(link);
        };
        if let Some(original) = self.original(slot, superstep, Aspect::Value).await?
            && Some(&original.actual) == after.value.as_ref()
        {
            return Ok(self.explain(question, &original).await);
        }
        let done = after.value.as_ref().map_or("removed".into(), |value| format!("added with {}", in_sentence(value)));
        link.causes.extend(self.requester(slot, superstep, &after.value).await?);
        let by = link.causes.first().map_or(String::new(), |cause| format!(" {}", cause.text));
        link.text = format!("{name} was {done} at the barrier of superstep {superstep}.{by}");
        Ok(ChainLink { superstep: Some(superstep), value: after.value.unwrap_or_default(), ..link })
    }

    /// Who had the vertex in `slot` added with `value`, or removed.
    async fn requester(&mut self, slot: u32, superstep: u32, value: &Option<Value>) -> Result<Option<Cause>> {
        let (debuggee, mut found) = (self.debuggee, None);
        let (inputs, calls) = past::calls(debuggee, superstep, None).await?;
        let asks = |(call, inbox): &(VertexCall, Vec<Value>)| {
            debuggee.call(&inputs, call, inbox).is_ok_and(|effects| effects.requested.contains(&(slot, value.clone())))
        };
        each(&calls, asks, |(call, _), asks| found = found.or(asks.then_some(call.slot))).await;
        let cause = |kind, sender, value, action: &str, question| Cause {
            kind,
            vertex: Some(debuggee.named(sender)),
            value,
            strength: f64::INFINITY,
            text: format!("{} {action}.", debuggee.label(sender)),
            question: Some(question),
        };
        if let Some(sender) = found {
            let question = Question::Request { sender, superstep, vertex: slot };
            let value = value.clone().unwrap_or_default();
            return Ok(Some(cause(CauseKind::Request, sender, value, "asked for that", question)));
        }
        Ok(self.past.mail(slot, superstep + 1).await?.into_iter().next().map(|(sender, message)| {
            let question = Question::Mail { sender, superstep, target: slot };
            cause(CauseKind::Waking, sender, message, "sent it mail while it was missing", question)
        }))
    }

    /// The call that did most to make the aggregate that was seen in superstep `seen_in`.
    async fn contributor(&mut self, index: usize, seen_in: u32) -> Result<Option<(u32, u32)>> {
        let debuggee = self.debuggee;
        let aggregator = debuggee.aggregators.get(index).ok_or_else(|| Error::input("there is no such aggregator"))?;
        require(seen_in).await?;
        let total = with_state(seen_in, |state| state.aggregates()[index].clone()).await;
        let Some(mut superstep) = seen_in.checked_sub(1) else { return Ok(None) };
        if aggregator.persistent {
            history(|history| {
                let same = |totals: &&Vec<Value>| totals[index] == total;
                superstep -=
                    history.step_log().aggregates[..superstep as usize].iter().rev().take_while(same).count() as u32;
            });
        }
        let (inputs, calls) = past::calls(debuggee, superstep, None).await?;
        let part = |(call, inbox): &(VertexCall, Vec<Value>)| {
            let given = debuggee.call(&inputs, call, inbox).ok()?.aggregated.swap_remove(index)?;
            match aggregator.fold() {
                None => Some(distance(&given, &aggregator.start())).filter(|part| *part > 0.0),
                Some(Fold::Sum) => Some(distance(&given, &Value::Int(0))).filter(|part| *part > 0.0),
                _ => (given == total).then_some(1.0),
            }
        };
        let mut best = (None, 0);
        each(&calls, part, |(call, _), part| best = if part > best.0 { (part, call.slot) } else { best }).await;
        Ok(best.0.map(|_| (best.1, superstep)))
    }

    async fn original(&mut self, slot: u32, superstep: u32, aspect: Aspect) -> Result<Option<Original>> {
        let debuggee = self.debuggee;
        let Some((inputs, call)) = self.past.call(slot, superstep).await? else { return Ok(None) };
        let mail = self.past.mail(slot, superstep).await?;
        let inbox = inbox(&debuggee.script, debuggee.start.setup().combines, mail.iter().map(|(_, message)| message))?;
        let watched = debuggee.watch(Detail::Effects, &inputs, &call, &inbox);
        watched.ended.clone()?;
        Ok(Some(Original { aspect, actual: aspect.of(&watched.effects), inputs, call, mail, inbox, watched }))
    }

    async fn explain(&mut self, question: Question, original: &Original) -> ChainLink {
        let Original { inputs, call, mail, watched, .. } = original;
        let (debuggee, superstep) = (self.debuggee, inputs.superstep);
        let (mut causes, more) = self.messages(original).await;
        let mattered = causes.len();
        // Finding the earlier value is slow, so a chain does it only if it has no message to follow.
        if self.thorough || mattered == 0 {
            causes.extend(self.earlier_value(original, mattered > 0).await);
        }
        causes.extend((0..inputs.seen.len()).filter_map(|index| self.aggregate(original, index)));
        if let Some((sender, message)) = mail.first().filter(|_| mattered == 0 && !call.active) {
            causes.push(Cause {
                kind: CauseKind::Waking,
                vertex: Some(debuggee.named(*sender)),
                value: message.clone(),
                strength: 0.0,
                text: format!("Mail from {} woke it, but what that said did not matter.", debuggee.label(*sender)),
                question: Some(Question::Mail { sender: *sender, superstep: superstep - 1, target: call.slot }),
            });
        }
        let (line, action) = action(debuggee, original);
        let text = format!("In superstep {superstep}, {} {action}{}", debuggee.label(call.slot), on_line(line))
            + &reasons(&causes, mattered, more, mail.len());
        let (vertex, value) = (debuggee.named(call.slot), watched.effects.value.clone());
        ChainLink { question, vertex, superstep: Some(superstep), value, line, text, causes, more }
    }

    async fn messages(&self, original: &Original) -> (Vec<Cause>, bool) {
        let Original { aspect, inputs, call, mail, actual, .. } = original;
        let debuggee = self.debuggee;
        let result = |places: &[usize]| {
            let inbox =
                inbox(&debuggee.script, debuggee.start.setup().combines, places.iter().map(|&i| &mail[i].1)).ok()?;
            if inbox == original.inbox {
                return Some(actual.clone());
            }
            Some(aspect.of(&debuggee.call(inputs, call, &inbox).ok()?))
        };
        let (weights, more) =
            weigh(mail, actual, result, if self.thorough { SINGLE_LINK_EFFORT } else { CHAIN_EFFORT }).await;
        let causes = weights.into_iter().map(|weight| {
            let (sender, message) = mail[weight.place].clone();
            let effect = match weight.strength {
                0.0 => "other messages could have stood in for it".to_owned(),
                _ => format!("without it {}", aspect.otherwise(actual, &weight.without)),
            };
            Cause {
                kind: CauseKind::Message,
                text: format!("{} sent {}: {effect}.", debuggee.label(sender), in_sentence(&message)),
                vertex: Some(debuggee.named(sender)),
                value: message,
                strength: weight.strength,
                question: Some(Question::Mail { sender, superstep: inputs.superstep - 1, target: call.slot }),
            }
        });
        (causes.collect(), more)
    }

    /// Tries the call on other values that the vertex has held: the one before, and its first.
    async fn earlier_value(&mut self, original: &Original, mail_mattered: bool) -> Option<Cause> {
        let Original { aspect, inputs, call, actual, watched, .. } = original;
        let (changed_in, before, _) = self.past.last(call.slot, inputs.superstep, |a, b| a.value != b.value).await?;
        // Mail that was not needed could still stand in for the value, and hide that it matters.
        let inbox = if mail_mattered { &original.inbox[..] } else { &[] };
        let first = VertexSnapshot::of(&*self.debuggee.start, call.slot).value.filter(|first| *first != call.value);
        let try_on = |older: Value| self.debuggee.call(inputs, &call.holding(older), inbox).ok();
        let trials: Vec<_> = before.value.into_iter().chain(first).map(try_on).collect();
        let mut strengths =
            trials.iter().map(|effects| strength(actual, &effects.as_ref().map(|effects| aspect.of(effects))));
        // A vertex that was added has held no other value.
        let strength = strengths.find(|strength| *strength > 0.0).or(trials.is_empty().then_some(f64::INFINITY));
        // A call that works the same value out again from no mail is only repeating the one that first did.
        let repeats = !mail_mattered
            && watched.effects.value == call.value
            && trials.iter().flatten().any(|effects| effects.value == call.value);
        strength.or(repeats.then_some(0.0)).map(|strength| Cause {
            kind: CauseKind::EarlierValue,
            vertex: Some(self.debuggee.named(call.slot)),
            value: call.value.clone(),
            strength,
            text: format!("It had held {} since superstep {changed_in}.", in_sentence(&call.value)),
            question: Some(Question::Value { vertex: call.slot, after: Some(changed_in) }),
        })
    }

    /// Tries the call as if nothing had been given to an aggregator, or if nothing was, as if something had.
    fn aggregate(&self, original: &Original, index: usize) -> Option<Cause> {
        let Original { aspect, inputs, call, inbox, actual, .. } = original;
        let (aggregator, seen) = (&self.debuggee.aggregators[index], &inputs.seen[index]);
        let untouched = *seen == aggregator.start();
        let other = match seen {
            Value::Bool(flag) => Value::Bool(!flag),
            // Nothing else is sure to be a value of a custom aggregator.
            _ if untouched && aggregator.fold().is_none() => return None,
            _ if untouched => Value::Int(1),
            _ => aggregator.start(),
        };
        let mut varied = inputs.clone();
        varied.seen[index] = other.clone();
        let result = self.debuggee.call(&varied, call, inbox).ok().map(|effects| aspect.of(&effects));
        let (strength, by_master) = (strength(actual, &result), inputs.set_by_master.contains(&index));
        (strength > 0.0).then(|| Cause {
            kind: CauseKind::Aggregate(aggregator.name.to_string()),
            vertex: None,
            value: seen.clone(),
            strength,
            text: format!(
                "The aggregate `{}` was {}{}: with {} {}.",
                aggregator.name,
                in_sentence(seen),
                if by_master { ", as the master set it" } else { "" },
                in_sentence(&other),
                aspect.otherwise(actual, &result)
            ),
            question: (!by_master && !untouched).then_some(Question::Aggregate { index, superstep: inputs.superstep }),
        })
    }
}

/// What the call did, and on which line.
fn action(debuggee: &Debuggee, Original { aspect, call, watched, actual, .. }: &Original) -> (Option<usize>, String) {
    let [old, new] = contrasted(&call.value, &watched.effects.value);
    let change = format!("went from {old} to {new}");
    let what = match actual.items() {
        Some([]) => "nothing".into(),
        Some([one]) => in_sentence(one),
        _ => in_sentence(actual),
    };
    let (line, action) = match *aspect {
        Aspect::Value => return (watched.line_of_change(debuggee), change),
        Aspect::MailTo(slot) => (
            watched.line_of_send(debuggee, |target| target == slot),
            format!("sent {what} to {}", debuggee.label(slot)),
        ),
        Aspect::Contribution(index) => (
            watched.line_of(debuggee, VertexAction::Aggregate),
            format!("gave {what} to `{}`", debuggee.aggregators[index].name),
        ),
        Aspect::RequestFor(slot) => (
            watched.line_of(debuggee, VertexAction::RequestVertex),
            format!("made its request about {}", debuggee.label(slot)),
        ),
    };
    (line, if watched.effects.value == call.value { action } else { format!("{change} and {action}") })
}

/// The end of a link's sentence. The first `mattered` causes are messages, out of `mail`.
fn reasons(causes: &[Cause], mattered: usize, more: bool, mail: usize) -> String {
    let reason = |(i, cause): (usize, &Cause)| {
        let (value, sender) = (in_sentence(&cause.value), cause.vertex.as_ref().map_or("", |vertex| &vertex.label));
        let all = counted(mail, "message");
        Some(match &cause.kind {
            CauseKind::Message if i > 0 => return None,
            CauseKind::Message if mail == 1 => format!("the {value} from {sender}"),
            CauseKind::Message if mattered > 1 || more => format!("its {all} (above all the {value} from {sender})"),
            CauseKind::Message if cause.strength == 0.0 => {
                format!("the {value} from {sender} (enough alone, of {all})")
            }
            CauseKind::Message => format!("the {value} from {sender} (the only one of {all} that mattered)"),
            CauseKind::EarlierValue => format!("its earlier value {value}"),
            CauseKind::Aggregate(name) => format!("the aggregate `{name}` ({value})"),
            CauseKind::Waking | CauseKind::Request => format!("being woken by {sender}"),
        })
    };
    match causes {
        [] => ". No message or aggregate mattered.".into(),
        _ => format!(", because of {}.", listed(causes.iter().enumerate().filter_map(reason))),
    }
}
