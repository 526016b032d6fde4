//! A sketch as text: `A B 2.5` for an edge, and `C` for a vertex that has none.

use std::borrow::Cow;

use foldhash::HashMap;
use superstep_base::{Error, Result, abridged};

use crate::{Sketch, SketchVertex, ambiguous_weight, has_two_readings};

/// People put these between the names. The sketch's own setting still decides the direction.
const ARROWS: [&str; 5] = ["->", "-->", "--", "-", "→"];

impl Sketch {
    /// What each vertex is called in the editor: its label, unless that could mean another vertex, or else its name.
    pub fn titles(&self) -> Vec<&str> {
        let mut uses = HashMap::<&str, usize>::default();
        for SketchVertex { name, label, .. } in &self.vertices {
            label.iter().chain([name]).for_each(|word| *uses.entry(word).or_default() += 1);
        }
        // A typed name loses its outer spaces, so a label with any could not be read back.
        let is_usable = |label: &&str| uses[*label] == 1 && !label.is_empty() && label.trim() == *label;
        let titles = self.vertices.iter().map(|it| it.label.as_deref().filter(is_usable).unwrap_or(&it.name));
        titles.collect()
    }

    /// One edge a line, and then the vertices without edges.
    pub fn to_text(&self) -> String {
        let titles = self.titles();
        let name = |index: usize| quoted(titles.get(index).copied().unwrap_or_default());
        let mut alone = vec![true; self.vertices.len()];
        let mut text = String::new();
        for edge in &self.edges {
            edge.ends.iter().filter(|&&end| end < self.vertices.len()).for_each(|&end| alone[end] = false);
            let weight = edge.weight.map_or(String::new(), |weight| format!(" {weight:?}"));
            text += &format!("{} {}{}\n", name(edge.ends[0]), name(edge.ends[1]), weight.trim_end_matches(".0"));
        }
        text.extend((0..alone.len()).filter(|&index| alone[index]).map(|index| format!("{}\n", name(index))));
        text
    }

    /// The sketch with just the vertices and edges of `text`. A vertex that stays keeps its place, label, first value
    /// and attributes, and an edge its attributes. So apply each keystroke's text to the sketch as it was when the typing began.
    pub fn with_text(&self, text: &str) -> Result<Self> {
        let mut sketch = Self { vertices: self.vertices.clone(), ..Self::new(self.directed) };
        let mut indices: HashMap<String, usize> = self.vertices.iter().map(|v| v.name.clone()).zip(0..).collect();
        indices.extend(self.titles().into_iter().map(str::to_owned).zip(0..));
        let mut mentioned = vec![false; self.vertices.len()];
        let key = |[a, b]: [usize; 2]| if self.directed { [a, b] } else { [a.min(b), a.max(b)] };
        let mut old_data = HashMap::<[usize; 2], Vec<_>>::default();
        self.edges.iter().rev().for_each(|edge| old_data.entry(key(edge.ends)).or_default().push(&edge.data));
        for (line, number) in text.replace("\r\n", "\n").split(['\n', '\r']).zip(1..) {
            let mut read = || {
                let (names, weight) = row(line)?;
                let mut ends = Vec::new();
                for name in names {
                    let index = *indices.entry(name).or_insert_with_key(|name| {
                        sketch.vertices.push(SketchVertex { name: name.clone(), ..SketchVertex::default() });
                        mentioned.push(false);
                        mentioned.len() - 1
                    });
                    mentioned[index] = true;
                    ends.push(index);
                }
                if let [source, target] = ends[..] {
                    let edge = sketch.push_edge([source, target], weight)?;
                    let data = old_data.get_mut(&key([source, target])).and_then(Vec::pop);
                    sketch.edges[edge].data = data.cloned().unwrap_or_default();
                }
                Result::<()>::Ok(())
            };
            read().map_err(|error| error.on_line(number))?;
        }
        Self::VERTICES.check(mentioned.iter().filter(|&&kept| kept).count() as u64)?;
        for (vertex, _) in self.vertices.iter().zip(mentioned).filter(|(_, kept)| !kept) {
            sketch.delete_vertex(&vertex.name)?;
        }
        Ok(sketch)
    }
}

fn is_separator(c: char) -> bool {
    c.is_whitespace() || c == ','
}

fn quoted(name: &str) -> Cow<'_, str> {
    let odd = |c: char| is_separator(c) || c.is_control() || c == '"';
    match name.is_empty()
        || name.contains(odd)
        || name.starts_with('#')
        || name.contains("->")
        || ARROWS.contains(&name)
    {
        true => serde_json::Value::from(name).to_string().into(),
        false => name.into(),
    }
}

/// No name, one, or two with perhaps a weight.
fn row(line: &str) -> Result<(Vec<String>, Option<f64>)> {
    let (mut words, mut rest) = (Vec::new(), line.trim_start_matches(is_separator));
    while !rest.is_empty() && !rest.starts_with('#') {
        let length = if rest.starts_with('"') {
            let mut strings = serde_json::Deserializer::from_str(rest).into_iter::<String>();
            let name = strings.next().and_then(Result::ok);
            let name =
                name.ok_or_else(|| Error::input("a quotation mark is never closed, or a `\\` is not doubled"))?;
            words.push(name.trim().to_owned());
            strings.byte_offset()
        } else {
            let word = rest.split(|c| is_separator(c) || c == '"').next().unwrap_or(rest);
            if words.len() != 1 || !ARROWS.contains(&word) {
                let names = word.split("->").filter(|name| !name.is_empty());
                words.extend(names.map(str::to_owned));
            }
            word.len()
        };
        rest = rest[length..].trim_start_matches(is_separator);
    }
    let form = || "Write source, target and perhaps a weight, as in `A B 2.5`. Quote a name with a space.".to_owned();
    if words.len() > 3 {
        let last = words[2..].join(",");
        if line.contains(&last) && has_two_readings(&last) {
            return Err(ambiguous_weight(&last));
        }
        return Err(Error::input("this line holds more than an edge").hint(form()));
    }
    let weight = words.get(2).map(|word| {
        let refused = || Error::input(format!("the weight `{}` is not a number", abridged(word, 40))).hint(form());
        word.parse().map_err(|_| refused())
    });
    words.truncate(2);
    Ok((words, weight.transpose()?))
}
