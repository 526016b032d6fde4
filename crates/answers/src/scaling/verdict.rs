//! What a study shows, in sentences. Only runs that have halted count.

use superstep_base::{Value, abridged, listed};

use super::{Study, StudyPoint, Variable};

/// The points of a study that differ only in its last variable.
#[derive(Clone, Copy)]
pub struct StudySeries<'a> {
    pub study: &'a Study,
    pub points: &'a [StudyPoint],
}

/// A place at which the other program becomes the cheaper.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Overtaking {
    /// The last point at which one is cheaper, and the first at which the other is.
    pub between: [usize; 2],
    /// Where straight lines between those two cross, as a share of the way.
    pub share: f64,
    /// The value at which both cost the same. It is known for a price, in which cost is linear.
    pub price: Option<f64>,
    /// The program that is cheaper afterwards.
    pub winner: usize,
}

fn brief(number: f64) -> String {
    Value::Float(number).brief(12)
}

impl<'a> StudySeries<'a> {
    pub fn variable(&self) -> &'a Variable {
        self.study.variations.last().map_or(&Variable::Workers, |last| &last.variable)
    }

    pub fn value(&self, point: usize) -> &'a str {
        self.points[point].values.last().map_or("", |value| value)
    }

    /// Such as `n = 64`.
    pub fn place(&self, point: usize) -> String {
        format!("{} = {}", self.variable(), abridged(self.value(point), 24))
    }

    /// What the other variables are, such as `n = 64 and g = 4`. Empty if there are none.
    pub fn others(&self) -> String {
        let all = self.study.variations.iter().zip(&self.points[0].values).take(self.study.variations.len() - 1);
        listed(all.map(|(variation, value)| format!("{} = {}", variation.variable, abridged(value, 24))))
    }

    /// At each point where both programs have halted, how much less the first costs.
    fn leads(&self) -> Vec<(usize, f64)> {
        let lead = |(i, point): (usize, &StudyPoint)| Some((i, point.sums(0)?.lead(&point.sums(1)?, point.machine)));
        self.points.iter().enumerate().filter_map(lead).collect()
    }

    /// Whether the values are numbers that rise or fall, so that there is something between two of them.
    pub fn is_ordered(&self) -> bool {
        let numbers: Option<Vec<f64>> = (0..self.points.len()).map(|i| self.value(i).parse().ok()).collect();
        let is_monotonic = |all: Vec<f64>| all.is_sorted() || all.iter().rev().is_sorted();
        !matches!(self.variable(), Variable::Seed)
            && *self.variable() != Variable::Param("source".into())
            && numbers.is_some_and(is_monotonic)
    }

    pub fn overtakings(&self) -> Vec<Overtaking> {
        let leads: Vec<_> = self.leads().into_iter().filter(|(_, lead)| *lead != 0.0 && self.is_ordered()).collect();
        let changes = leads.windows(2).filter(|pair| (pair[0].1 > 0.0) != (pair[1].1 > 0.0));
        let overtaking = |pair: &[(usize, f64)]| {
            let (between, share) = ([pair[0].0, pair[1].0], pair[0].1 / (pair[0].1 - pair[1].1));
            let [from, to] = between.map(|point| self.value(point).parse().unwrap_or(0.0));
            let price = self.variable().is_price().then_some(from + share * (to - from));
            Overtaking { between, share, price, winner: usize::from(pair[1].1 < 0.0) }
        };
        changes.map(overtaking).collect()
    }

    pub fn verdicts(&self) -> Vec<String> {
        [self.cheapest(), self.comparison(), self.fit()].into_iter().flatten().collect()
    }

    /// `every point`, or less if some runs have not halted.
    fn everywhere(&self, counted: usize) -> &'static str {
        if counted == self.points.len() { "every point" } else { "every point that has a cost" }
    }

    fn cheapest(&self) -> Option<String> {
        let halted: Vec<_> = (0..self.points.len()).filter_map(|i| Some((i, self.points[i].cost(0)?))).collect();
        let (best, least) = halted.iter().copied().min_by(|a, b| a.1.total_cmp(&b.1))?;
        let is_telling = matches!(self.variable(), Variable::Workers | Variable::Partition) && halted.len() > 1;
        let title = &self.study.programs[0];
        if halted.iter().all(|(_, cost)| *cost == least) {
            return (halted.len() > 1).then(|| format!("{title} costs the same at {}.", self.everywhere(halted.len())));
        }
        let speed_up = self.points[best].speed_up(0).filter(|_| self.points[best].workers > 1);
        let speed_up = speed_up.map_or(String::new(), |ratio| format!(", with a speed-up of {ratio:.2}"));
        let among = if halted.len() == self.points.len() { "" } else { "Of the runs that halt, " };
        is_telling.then(|| format!("{among}{title} is cheapest at {}{speed_up}.", self.place(best)))
    }

    fn comparison(&self) -> Option<String> {
        let (leads, overtakings, titles) = (self.leads(), self.overtakings(), &self.study.programs);
        let everywhere = self.everywhere(leads.len());
        let wins = [1.0, -1.0].map(|sign| leads.iter().filter(|(_, lead)| lead * sign > 0.0).count());
        let turn = |&Overtaking { between: [before, after], price, winner, .. }: &Overtaking| {
            let place = match price {
                Some(price) => format!("at {} = {}", self.variable(), brief(price)),
                None => format!("between {} and {}", self.place(before), self.value(after)),
            };
            format!("{} overtakes {} {place}.", titles[winner], titles[1 - winner])
        };
        Some(match wins {
            _ if leads.is_empty() => return None,
            [0, 0] => format!("Both cost the same at {everywhere}."),
            [all, 0] | [0, all] if all == leads.len() => {
                format!("{} is cheaper at {everywhere}.", titles[usize::from(wins[0] == 0)])
            }
            [_, 0] | [0, _] => {
                format!("{} is cheaper, or costs the same, at {everywhere}.", titles[usize::from(wins[0] == 0)])
            }
            _ if (1..=3).contains(&overtakings.len()) => overtakings.iter().map(turn).collect::<Vec<_>>().join(" "),
            [first, second] => {
                format!("{} is cheaper at {first} of the points, and {} at {second}.", titles[0], titles[1])
            }
        })
    }

    fn fit(&self) -> Option<String> {
        self.study.formula.as_ref()?;
        let halted: Vec<_> = (0..self.points.len()).filter_map(|i| Some((i, self.points[i].cost(0)?))).collect();
        if let Some((point, _)) = halted.iter().find(|(i, _)| self.points[*i].predicted.is_none()) {
            return Some(format!("The formula has no value at {}.", self.place(*point)));
        }
        let pairs = halted.iter().filter_map(|&(i, cost)| Some((i, cost, self.points[i].predicted?)));
        let gap = |&(_, cost, predicted): &(usize, f64, f64)| (predicted - cost).abs() / cost.max(1e-9);
        let worst = pairs.max_by(|a, b| gap(a).total_cmp(&gap(b)))?;
        let (point, cost, predicted) = worst;
        Some(match gap(&worst) {
            ..1e-9 => format!("The formula gives the counted cost at {}.", self.everywhere(halted.len())),
            _ => format!(
                "The formula is furthest off at {}: it gives {}, which is {} {} the counted cost.",
                self.place(point),
                brief(predicted),
                if cost > 0.0 { format!("{}%", brief(100.0 * gap(&worst))) } else { "all".into() },
                if predicted > cost { "above" } else { "below" }
            ),
        })
    }
}
