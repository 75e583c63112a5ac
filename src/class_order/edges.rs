//! Weighted edges between numbered classes, and the views of them that the solvers share.

use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;

/// The class `from` depends on the class `to`. An order breaks the edge if `from` comes first.
#[derive(Debug, Clone, Copy)]
pub struct Edge {
    pub from: usize,
    pub to: usize,
    /// What the stub costs that breaking the edge calls for.
    pub cost: f64,
    /// Whether `to` is a supertype of `from`, in which case no order may break the edge.
    pub inherits: bool,
}

impl Edge {
    /// The edge's cost, except that breaking inheritance costs infinitely much.
    pub fn cost_to_break(&self) -> f64 {
        if self.inherits {
            f64::INFINITY
        } else {
            self.cost
        }
    }

    /// `positions` gives each class's position in an order.
    pub fn is_broken(&self, positions: &[usize]) -> bool {
        positions[self.from] < positions[self.to]
    }
}

/// The position of each class in the order, counted from zero.
pub fn positions(order: &[usize]) -> Vec<usize> {
    let mut positions = vec![0; order.len()];
    for (position, &class) in order.iter().enumerate() {
        positions[class] = position;
    }
    positions
}

/// The cost of the edges that the order breaks. It is infinite if one of them is inheritance.
pub fn order_cost(order: &[usize], edges: &[Edge]) -> f64 {
    let positions = positions(order);
    let mut total = 0.0;
    for edge in edges {
        if edge.is_broken(&positions) {
            total += edge.cost_to_break();
        }
    }
    total
}

/// The indices of the edges at each class.
pub struct Incidence {
    pub leaving: Vec<Vec<usize>>,
    pub entering: Vec<Vec<usize>>,
}

impl Incidence {
    pub fn new(class_count: usize, edges: &[Edge]) -> Self {
        let mut leaving = vec![Vec::new(); class_count];
        let mut entering = vec![Vec::new(); class_count];
        for (index, edge) in edges.iter().enumerate() {
            leaving[edge.from].push(index);
            entering[edge.to].push(index);
        }
        Self { leaving, entering }
    }

    pub fn class_count(&self) -> usize {
        self.leaving.len()
    }
}

/// A strongly connected component: a largest set of classes that all depend on each other.
pub struct Component {
    pub classes: Vec<usize>,
    /// The edges within it. Their ends are indices into `classes`.
    pub edges: Vec<Edge>,
}

/// The components, each after those that it depends on.
pub fn components(class_count: usize, edges: &[Edge]) -> Vec<Component> {
    let mut graph = DiGraph::<(), (), usize>::default();
    for _ in 0..class_count {
        graph.add_node(());
    }
    graph.extend_with_edges(edges.iter().map(|edge| (edge.from, edge.to)));

    let mut components = Vec::new();
    let mut component_of = vec![0; class_count];
    let mut index_in_component = vec![0; class_count];
    for nodes in kosaraju_scc(&graph) {
        let classes: Vec<_> = nodes.iter().map(|node| node.index()).collect();
        for (index, &class) in classes.iter().enumerate() {
            component_of[class] = components.len();
            index_in_component[class] = index;
        }
        components.push(Component {
            classes,
            edges: Vec::new(),
        });
    }
    for edge in edges {
        if component_of[edge.from] == component_of[edge.to] {
            components[component_of[edge.from]].edges.push(Edge {
                from: index_in_component[edge.from],
                to: index_in_component[edge.to],
                ..*edge
            });
        }
    }
    components
}
