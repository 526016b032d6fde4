//! The catalogue's processor programs, against sequential answers and against the costs that their texts state.

use std::collections::BTreeSet;
use std::f64::consts::TAU;

use superstep_base::Value;
use superstep_catalogue::entry;
use superstep_model::{Options, Report, Step};
use superstep_partition::Partition;
use superstep_programs::Source;

use crate::support::{Folder, assert_says, built_in, catalogue, options, values};

fn on(p: usize) -> Options {
    options(|it| (it.workers, it.seed) = (p, 7))
}

/// `params` are as in `n=8 phases=1`.
fn program(name: &str, params: &str) -> Source {
    let pairs = params.split_whitespace().map(|pair| pair.split_once('=').unwrap());
    pairs.fold(catalogue(name), |source, (name, value)| source.param(name, value))
}

#[track_caller]
fn run(name: &str, params: &str, p: usize) -> Report {
    program(name, params).run_without_graph(&on(p)).unwrap_or_else(|error| panic!("{params} on {p}: {error}"))
}

/// The numbers in a value, from left to right.
fn flat(value: &Value) -> Vec<f64> {
    match (value, value.items()) {
        (Value::Dict(pairs), _) => pairs.iter().flat_map(|(_, part)| flat(part)).collect(),
        (_, Some(items)) => items.iter().flat_map(flat).collect(),
        _ => vec![value.as_f64().unwrap()],
    }
}

fn results(report: &Report) -> Vec<Vec<f64>> {
    values(report).iter().map(flat).collect()
}

/// Each processor's first draws, from which the programs make their input.
fn draws(draw: &str, count: usize, p: usize) -> Vec<Vec<f64>> {
    let text = format!("from random import randrange\ndef main(bsp): return [{draw} for _ in range({count})]");
    results(&Source::new("draws.py", &text).unwrap().run_without_graph(&on(p)).unwrap())
}

#[track_caller]
fn assert_near(got: &[f64], wanted: &[f64]) {
    let is_near = got.len() == wanted.len() && got.iter().zip(wanted).all(|(a, b)| (a - b).abs() < 1e-8);
    assert!(is_near, "got {got:?}, wanted {wanted:?}");
}

/// An `n` × `n` matrix, row by row, from blocks on a grid that is `across` processors wide.
fn from_blocks(blocks: &[Vec<f64>], n: usize, across: usize) -> Vec<f64> {
    let (height, width) = (n * across / blocks.len(), n / across);
    let at = |i: usize, j: usize| blocks[i / height * across + j / width][i % height * width + j % width];
    (0..n * n).map(|k| at(k / n, k % n)).collect()
}

#[test]
fn the_inner_product_is_the_sum_of_products() {
    for (n, p) in [(16, 4), (23, 5), (3, 7), (9, 1)] {
        let drawn = draws("randrange(10)", 2 * n, p);
        let product = |i: usize| drawn[i % p][i / p] * drawn[i % p][(n - i % p).div_ceil(p) + i / p];
        let wanted = vec![vec![(0..n).map(product).sum::<f64>()]; p];
        assert_eq!(results(&run("bsp-inner-product", &format!("n={n}"), p)), wanted);
    }
}

#[test]
fn a_broadcast_leaves_everyone_with_the_words_of_processor_0() {
    for (n, p) in [(12, 4), (10, 7), (2, 5), (5, 1)] {
        let wanted = vec![draws("randrange(100)", n, p).remove(0); p];
        for phases in 0..3 {
            assert_eq!(results(&run("bsp-broadcast", &format!("n={n} phases={phases}"), p)), wanted);
        }
    }
}

#[test]
fn prefix_sums_are_running_sums() {
    for (n, p) in [(16, 4), (30, 7), (3, 6), (5, 1)] {
        let drawn = draws("randrange(10)", n, p);
        let mut wanted: Vec<f64> = (0..p).flat_map(|s| drawn[s][..(s + 1) * n / p - s * n / p].to_vec()).collect();
        (1..n).for_each(|i| wanted[i] += wanted[i - 1]);
        for doubling in ["True", "False"] {
            assert_eq!(results(&run("bsp-prefix-sum", &format!("n={n} doubling={doubling}"), p)).concat(), wanted);
        }
    }
}

#[test]
fn sample_sort_sorts() {
    for (n, p) in [(32, 4), (200, 7), (5, 5), (9, 1), (9, 2)] {
        let drawn = draws(&format!("randrange({})", 3 * n), n, p);
        let mut wanted: Vec<f64> = (0..n).map(|i| drawn[i % p][i / p]).collect();
        wanted.sort_by(f64::total_cmp);
        assert_eq!(results(&run("bsp-sample-sort", &format!("n={n}"), p)).concat(), wanted);
    }
}

#[test]
fn cannons_product_is_the_plain_one() {
    for (n, q) in [(4, 2), (6, 3), (4, 4), (3, 1)] {
        let size = n * n / (q * q);
        let drawn = draws("randrange(10)", 2 * size, q * q);
        let half = |first: usize| drawn.iter().map(|own| own[first..][..size].to_vec()).collect::<Vec<_>>();
        let [a, b] = [0, size].map(|first| from_blocks(&half(first), n, q));
        let wanted: Vec<f64> =
            (0..n * n).map(|at| (0..n).map(|k| a[at / n * n + k] * b[k * n + at % n]).sum()).collect();
        assert_eq!(from_blocks(&results(&run("bsp-matrix-product", &format!("n={n}"), q * q)), n, q), wanted);
    }
}

#[test]
fn lu_is_gaussian_elimination_with_partial_pivoting() {
    for (n, q) in [(6, 2), (11, 3), (2, 4), (5, 1)] {
        let cyclic = |parts: &[Vec<f64>], first: usize| -> Vec<Vec<f64>> {
            let at = |i: usize, j: usize| parts[i % q * q + j % q][first + i / q * (n - j % q).div_ceil(q) + j / q];
            (0..n).map(|i| (0..n).map(|j| at(i, j)).collect()).collect()
        };
        let mut a = cyclic(&draws("bsp.random()", n * n, q * q), 0);
        let mut order: Vec<f64> = (0..n).map(|i| i as f64).collect();
        for k in 0..n {
            let r = (k..n).max_by(|&i, &j| a[i][k].abs().total_cmp(&a[j][k].abs())).unwrap();
            a.swap(k, r);
            order.swap(k, r);
            let pivots = a[k].clone();
            for row in &mut a[k + 1..] {
                row[k] /= pivots[k];
                (k + 1..n).for_each(|j| row[j] -= row[k] * pivots[j]);
            }
        }
        let got = results(&run("bsp-lu", &format!("n={n}"), q * q));
        assert!(got.iter().all(|own| own[..n] == order));
        assert_near(&cyclic(&got, n).concat(), &a.concat());
    }
}

#[test]
fn the_fft_is_the_discrete_fourier_transform() {
    for (n, p) in [(16, 4), (64, 4), (32, 2), (8, 1)] {
        let (drawn, got) = (draws("randrange(10)", n, p), results(&run("bsp-fft", &format!("n={n}"), p)));
        for k in 0..n {
            let term = |j: usize, wave: fn(f64) -> f64| drawn[j % p][j / p] * wave(-TAU * (j * k) as f64 / n as f64);
            let wanted = [f64::cos, f64::sin].map(|wave| (0..n).map(|j| term(j, wave)).sum());
            assert_near(&got[k % p][2 * (k / p)..][..2], &wanted);
        }
    }
}

#[test]
fn heat_spreads_as_on_one_grid() {
    for (n, p, across) in [(8, 4, 2), (6, 9, 3), (6, 3, 1), (4, 2, 1), (3, 1, 1)] {
        let mut u = from_blocks(&draws("randrange(100)", n * n, p), n, across);
        for _ in 0..3 {
            let around = [(0, 0), (1, 0), (n - 1, 0), (0, 1), (0, n - 1)];
            let mean =
                |at: usize| around.map(|(i, j)| u[(at / n + i) % n * n + (at + j) % n]).iter().sum::<f64>() / 5.0;
            u = (0..n * n).map(mean).collect();
        }
        let report = run("bsp-stencil", &format!("n={n} blocks={}", across > 1), p);
        assert_near(&from_blocks(&results(&report), n, across), &u);
    }
}

#[test]
fn spmv_multiplies_by_the_graph_and_its_partition_decides_h() {
    let (graph, p) = (built_in("random:60,directed,weighted"), 4);
    let (arcs, drawn) = (&graph.arcs(false).outgoing, draws("randrange(10)", 60, p));
    let mut all_h = BTreeSet::new();
    for partition in Partition::METHODS {
        let owner: Vec<usize> = partition.assign(&graph, p).unwrap().into_iter().map(usize::from).collect();
        let x = |j: usize| drawn[owner[j]][owner[..j].iter().filter(|other| **other == owner[j]).count()];
        let (mut y, mut z, mut fetched) = (vec![Vec::new(); p], vec![0; p], BTreeSet::new());
        for i in 0..graph.num_vertices() {
            let row = || arcs.range(i as u32).map(|arc| (arcs.end(arc) as usize, arcs.weight(arc)));
            y[owner[i]].push(row().map(|(j, weight)| weight * x(j)).sum());
            z[owner[i]] += row().count() as u64;
            fetched.extend(row().filter(|(j, _)| owner[*j] != owner[i]).map(|(j, _)| (owner[i], j)));
        }
        let fetches = |s: usize| fetched.iter().filter(|(asker, _)| *asker == s).count();
        let serves = |s: usize| fetched.iter().filter(|(_, j)| owner[*j] == s).count();
        let h = (0..p).map(|s| fetches(s).max(serves(s))).max().unwrap() as u64;
        let report = catalogue("bsp-spmv").run(&graph, &on(p).on_workers(p, partition)).unwrap();
        assert_near(&results(&report).concat(), &y.concat());
        let total = |of: fn(&Step) -> u64| report.steps.iter().map(of).sum::<u64>();
        assert_eq!((total(Step::w), total(Step::h), report.steps.len()), (2 * z.iter().max().unwrap(), h, 2));
        all_h.insert(h);
    }
    assert_says(entry("bsp-spmv").unwrap().text, "Cost: 2z + hg + 2L");
    assert!(all_h.len() > 1);
}

/// Each counted `w`, `h` and number of supersteps must be within these multiples of the formula's.
type Bounds = (f64, f64);

const EXACT: Bounds = (1.0, 1.0);

/// A program, its other parameters, the values of `n` and of `p`, and the formula.
const COSTS: [(&str, &str, &str, &str, &str, Bounds); 12] = [
    ("inner-product", "", "3,64", "1,2,7", "2⌈n/p⌉ + p + (p - 1)g + 2L", EXACT),
    ("broadcast", "phases=1", "3,64", "1,2,7", "(p - 1)ng + 2L", EXACT),
    ("broadcast", "phases=2", "3,64", "1,2,7,16", "(n + (p - 2)⌈n/p⌉)g + 3L", EXACT),
    ("broadcast", "phases=0", "3,64", "1,2,7,16", "⌈log p⌉(ng + L) + L", EXACT),
    ("prefix-sum", "doubling=True", "24,48", "1,2,3,8", "2n/p + ⌈log p⌉(1 + g + L) + L", EXACT),
    ("prefix-sum", "doubling=False", "24,48", "1,2,3,8", "2n/p + (p - 1)(1 + g) + 2L", EXACT),
    (
        "sample-sort",
        "",
        "576,1152",
        "3,4,8",
        "(n/p)⌈log(n/p)⌉ + (p² + 2n/p)⌈log p⌉ + (p² - p + 2n/p)g + 3L",
        (0.3, 1.0),
    ),
    ("matrix-product", "", "12,24", "4,9,16", "2n³/p + (2n²/√p)g + (√p + 1)L", EXACT),
    ("lu", "", "48", "4,9,16", "2n³/(3p) + 2n²/√p + (n² + 2np)(1 - 1/p)g + (3n + 1)L", (0.8, 1.1)),
    ("fft", "", "64,256", "1,2,8", "(5 log n + 6)n/p + 2(n/p - n/p²)g + 2L", EXACT),
    ("stencil", "blocks=True", "12,24", "4,9,16", "iterations·(5n²/p + (4n/√p)g + L) + L", EXACT),
    ("stencil", "blocks=False", "12,24", "2,3,12", "iterations·(5n²/p + 2ng + L) + L", EXACT),
];

#[test]
fn each_stated_formula_gives_the_counted_cost() {
    for (name, param, n, p, formula, (least, most)) in COSTS {
        let mut first_lines = entry(&format!("bsp-{name}")).unwrap().text.lines().take(5);
        assert!(first_lines.any(|line| line.starts_with(param) && line.ends_with(formula)), "{name} {param}");
        let param = if param.is_empty() { String::new() } else { format!("--param {param}") };
        let (varied, typed) = (format!("--vary n={n} --vary workers={p}"), formula.replace(' ', ""));
        let sweep = format!("sweep bsp-{name} {param} {varied} --vary g=0,1 --vary L=0,1 --formula {typed}");
        let study = Folder::with(&[]).json(&sweep);
        for rows in study["rows"].as_array().unwrap().chunks(4) {
            let [free, with_l, with_g] = [0, 1, 2].map(|row| rows[row]["formula"].as_f64().unwrap());
            for (term, stated) in [("w", free), ("h", with_g - free), ("supersteps", with_l - free)] {
                let counted = rows[0][term].as_f64().unwrap();
                let is_within = (least * stated - 1e-6..=most * stated + 1e-6).contains(&counted);
                assert!(is_within, "{name} {param}: {term} is {stated} by the formula, in {}", rows[0]);
            }
        }
    }
}

#[test]
fn sizes_that_do_not_fit_are_refused_with_the_reason() {
    for (name, params, p, says) in [
        ("bsp-matrix-product", "", 3, "p must be a square"),
        ("bsp-matrix-product", "n=5", 4, "a multiple of √p = 2"),
        ("bsp-lu", "", 2, "p must be a square"),
        ("bsp-fft", "n=16", 8, "a power of 2 that p² divides"),
        ("bsp-fft", "n=48", 4, "a power of 2 that p² divides"),
        ("bsp-stencil", "", 2, "blocks need a square p"),
        ("bsp-sample-sort", "n=3", 4, "raise n"),
        ("bsp-broadcast", "phases=3", 4, "a whole number from 0 to 2"),
        ("bsp-inner-product", "n=0", 4, "a whole number from 1"),
        ("bsp-spmv", "", 4, "the matrix is a graph"),
    ] {
        assert_says(program(name, params).run_without_graph(&on(p)).unwrap_err(), says);
    }
}
