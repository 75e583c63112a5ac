//! Classes by number, and what it costs to break each edge between them.

use petgraph::graph::DiGraph;
use rustc_hash::FxHashMap;

/// `from` depends on `to`, and the edge is broken if `from` comes first.
#[derive(Debug, Clone, Copy)]
pub struct Edge {
    pub from: usize,
    pub to: usize,
    pub cost: f64,
    pub inherits: bool,
}

#[derive(Debug, Clone)]
pub struct Problem {
    pub edges: Vec<Edge>,
    pub importance: Vec<f64>,
    pub fault: Vec<f64>,
}

impl Edge {
    pub fn price(&self) -> f64 {
        if self.inherits {
            f64::INFINITY
        } else {
            self.cost
        }
    }
}

impl Problem {
    pub fn len(&self) -> usize {
        self.importance.len()
    }

    /// Importance and fault-proneness in equal parts, with one for the most pressing class.
    pub fn priorities(&self) -> Vec<f64> {
        scaled(
            &scaled(&self.importance)
                .iter()
                .zip(&self.fault)
                .map(|(importance, fault)| importance + fault)
                .collect::<Vec<_>>(),
        )
    }

    pub fn cost(&self, order: &[usize]) -> f64 {
        cost(order, &self.edges)
    }

    /// Places in [`Self::edges`].
    pub fn broken(&self, order: &[usize]) -> Vec<usize> {
        let places = places(order);
        (0..self.edges.len())
            .filter(|edge| places[self.edges[*edge].from] < places[self.edges[*edge].to])
            .collect()
    }

    pub fn allows(&self, order: &[usize]) -> bool {
        let mut sorted = order.to_vec();
        sorted.sort_unstable();
        sorted.into_iter().eq(0..self.len()) && self.cost(order).is_finite()
    }

    /// The more important half.
    pub fn important(&self) -> Vec<usize> {
        let mut classes: Vec<_> = (0..self.len()).collect();
        classes.sort_by(|a, b| self.importance[*b].total_cmp(&self.importance[*a]));
        classes[..self.len().div_ceil(2)].to_vec()
    }

    /// Those that are at least as likely to be faulty as the average class.
    pub fn fault_prone(&self) -> Vec<usize> {
        let mean = self.fault.iter().sum::<f64>() / self.len() as f64;
        (0..self.len())
            .filter(|class| self.fault[*class] > 0.0 && self.fault[*class] >= mean - 1e-12)
            .collect()
    }

    /// Each class's supertypes, however indirect. A class among its own is on a cycle.
    pub fn ancestors(&self) -> Vec<Vec<usize>> {
        let mut direct = vec![Vec::new(); self.len()];
        self.edges
            .iter()
            .filter(|edge| edge.inherits)
            .for_each(|edge| direct[edge.from].push(edge.to));
        let all = |own: &Vec<usize>| {
            let (mut found, mut open) = (std::collections::BTreeSet::new(), own.clone());
            while let Some(class) = open.pop() {
                open.extend(
                    found
                        .insert(class)
                        .then_some(&direct[class])
                        .into_iter()
                        .flatten(),
                );
            }
            found.into_iter().collect()
        };
        direct.iter().map(all).collect()
    }

    /// Edges that rank all orders as these do, and the cost that every order has beyond them. An edge to a
    /// subtype is always broken, and so is exactly one edge of two between the same classes.
    pub(super) fn reduced(&self) -> (Vec<Edge>, f64) {
        let costs: FxHashMap<_, _> = self
            .edges
            .iter()
            .map(|edge| ((edge.from, edge.to), edge.cost))
            .collect();
        let (ancestors, mut kept, mut unavoidable) = (self.ancestors(), Vec::new(), 0.0);
        let extends = |heir: usize, supertype| ancestors[heir].binary_search(&supertype).is_ok();
        for &edge in &self.edges {
            if edge.inherits {
                kept.push(edge);
            } else if extends(edge.to, edge.from) {
                unavoidable += edge.cost;
            } else if !extends(edge.from, edge.to) {
                let back = costs.get(&(edge.to, edge.from));
                let shared = back.map_or(0.0, |back| back.min(edge.cost));
                unavoidable += shared / 2.0;
                // An edge that is free to break is still kept where nothing speaks against that.
                kept.extend((edge.cost > shared || back.is_none()).then_some(Edge {
                    cost: edge.cost - shared,
                    ..edge
                }));
            }
        }
        (kept, unavoidable)
    }
}

/// With one for the largest.
pub fn scaled(values: &[f64]) -> Vec<f64> {
    let largest = values.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
    values.iter().map(|value| value / largest).collect()
}

pub fn places(order: &[usize]) -> Vec<usize> {
    let mut places = vec![0; order.len()];
    order
        .iter()
        .enumerate()
        .for_each(|(place, class)| places[*class] = place);
    places
}

/// Infinite if the order breaks inheritance.
pub fn cost(order: &[usize], edges: &[Edge]) -> f64 {
    let places = places(order);
    edges
        .iter()
        .filter(|edge| places[edge.from] < places[edge.to])
        .map(Edge::price)
        .fold(0.0, |sum, price| sum + price)
}

/// For each class, the places of the edges that leave it, and of those that enter it.
pub fn incidence(classes: usize, edges: &[Edge]) -> [Vec<Vec<usize>>; 2] {
    let (mut leaving, mut entering) = (vec![Vec::new(); classes], vec![Vec::new(); classes]);
    for (index, edge) in edges.iter().enumerate() {
        leaving[edge.from].push(index);
        entering[edge.to].push(index);
    }
    [leaving, entering]
}

/// Strongly connected components, each after those that it depends on. Their edges number classes within them.
pub fn components(classes: usize, edges: &[Edge]) -> Vec<(Vec<usize>, Vec<Edge>)> {
    let mut graph = DiGraph::<(), (), usize>::default();
    (0..classes).for_each(|_| _ = graph.add_node(()));
    graph.extend_with_edges(edges.iter().map(|edge| (edge.from, edge.to)));
    let (mut parts, mut homes) = (Vec::new(), vec![(0, 0); classes]);
    for component in petgraph::algo::kosaraju_scc(&graph) {
        component
            .iter()
            .enumerate()
            .for_each(|(number, class)| homes[class.index()] = (parts.len(), number));
        parts.push((
            component.iter().map(|class| class.index()).collect(),
            Vec::new(),
        ));
    }
    for edge in edges
        .iter()
        .filter(|edge| homes[edge.from].0 == homes[edge.to].0)
    {
        parts[homes[edge.from].0].1.push(Edge {
            from: homes[edge.from].1,
            to: homes[edge.to].1,
            ..*edge
        });
    }
    parts
}
