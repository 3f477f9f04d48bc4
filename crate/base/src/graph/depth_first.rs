//! Depth-first search, for the edges that close loops and an order of what remains.
//!
//! A node *finishes* when the search has left all of its successors. A *back edge* leads to a node
//! that finishes no earlier than its source. Without the back edges the graph is acyclic, and the
//! reverse of the finishing order is a topological order of it.

/// The result of a search on the nodes `0..count`.
pub struct DepthFirst {
    preorder: Vec<usize>,
    postorder: Vec<usize>,
    /// For each node, its position in `postorder`.
    finish_times: Vec<Option<usize>>,
}

impl DepthFirst {
    /// Searches from each root in turn. `successors[n]` lists those of node `n`, in the order in
    /// which they are followed.
    pub fn new(successors: &[Vec<usize>], roots: impl IntoIterator<Item = usize>) -> Self {
        let mut search = Self {
            preorder: Vec::new(),
            postorder: Vec::new(),
            finish_times: vec![None; successors.len()],
        };
        let mut is_entered = vec![false; successors.len()];
        for root in roots {
            search.descend(successors, root, &mut is_entered);
        }
        search
    }

    fn descend(&mut self, successors: &[Vec<usize>], root: usize, is_entered: &mut [bool]) {
        if is_entered[root] {
            return;
        }
        is_entered[root] = true;
        self.preorder.push(root);
        let mut path = vec![(root, successors[root].iter())];
        while let Some((node, remaining)) = path.last_mut() {
            if let Some(&next) = remaining.find(|&&next| !is_entered[next]) {
                is_entered[next] = true;
                self.preorder.push(next);
                path.push((next, successors[next].iter()));
            } else {
                self.finish_times[*node] = Some(self.postorder.len());
                self.postorder.push(*node);
                path.pop();
            }
        }
    }

    /// The nodes that the roots lead to, in the order in which they are entered.
    pub fn preorder(&self) -> &[usize] {
        &self.preorder
    }

    /// The same nodes, in the order in which they finish.
    pub fn postorder(&self) -> &[usize] {
        &self.postorder
    }

    pub fn has_reached(&self, node: usize) -> bool {
        self.finish_times[node].is_some()
    }

    /// Whether an edge of the graph closes a loop. One that the search has not reached does not.
    pub fn is_back_edge(&self, source: usize, target: usize) -> bool {
        self.has_reached(source) && self.finish_times[target] >= self.finish_times[source]
    }
}
