//! Longest-path ranking, after turning round the back edges of a depth-first search.

use faultline_base::graph::DepthFirst;

pub struct Ranking {
    /// For each vertex, the length of the longest path to it.
    pub ranks: Vec<usize>,
    /// The successors of each vertex, with the back edges turned round.
    later: Vec<Vec<usize>>,
    /// Every vertex comes after all of its `later` ones.
    postorder: Vec<usize>,
}

impl Ranking {
    /// `roots` has every vertex once. Paths are followed from the first ones first, which decides
    /// the edges that point back.
    pub fn new(roots: &[usize], edges: &[(usize, usize)]) -> Self {
        let mut successors = vec![Vec::new(); roots.len()];
        for &(source, target) in edges {
            successors[source].push(target);
        }
        let search = DepthFirst::new(&successors, roots.iter().copied());

        let mut later = vec![Vec::new(); roots.len()];
        for &(source, target) in edges.iter().filter(|(source, target)| source != target) {
            if search.is_back_edge(source, target) {
                later[target].push(source);
            } else {
                later[source].push(target);
            }
        }

        let mut ranks = vec![0; roots.len()];
        for &vertex in search.postorder().iter().rev() {
            for &next in &later[vertex] {
                ranks[next] = ranks[next].max(ranks[vertex] + 1);
            }
        }
        Self {
            ranks,
            later,
            postorder: search.postorder().to_vec(),
        }
    }

    /// Moves each vertex that has more edges ahead than behind up to what it leads to, which
    /// shortens the edges in sum.
    pub fn tighten(&mut self) {
        let mut edges_behind = vec![0; self.ranks.len()];
        for &target in self.later.iter().flatten() {
            edges_behind[target] += 1;
        }
        for &vertex in &self.postorder {
            let ahead = &self.later[vertex];
            let nearest = ahead.iter().map(|&next| self.ranks[next]).min();
            if let Some(nearest) = nearest
                && ahead.len() > edges_behind[vertex]
            {
                self.ranks[vertex] = nearest - 1;
            }
        }
    }
}
