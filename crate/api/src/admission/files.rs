//! Several files as the services that they hold.

use crate::session::naming;
use crate::{Library, Options, Session, Source};
use faultline_base::Result;
use faultline_check::engine::Budget;

impl Session {
    /// Each file that no other calls or imports, by its name, opened with those that it does.
    pub fn open_each(
        sources: &[Source],
        options: Options,
        budget: &Budget,
    ) -> Vec<(String, Result<Self>)> {
        let library = Library::new(sources.iter().map(Library::all_links).collect());
        let needs =
            Vec::from_iter((0..sources.len()).map(|file| library.needed_by(file, |_| true)));
        let is_main = |&file: &usize| {
            needs
                .iter()
                .all(|its| !its.contains(&file) || needs[file].contains(&its[0]))
        };
        let open = |file: usize| {
            Self::open_within(
                &Vec::from_iter(needs[file].iter().map(|&it| sources[it].clone())),
                options,
                budget,
            )
        };
        (0..sources.len())
            .filter(is_main)
            .map(|file| (sources[file].name.clone(), open(file)))
            .collect()
    }

    /// The nets among them become one, so that a rule can name transitions of several.
    pub fn open_baseline(
        sources: Vec<Source>,
        options: Options,
        budget: &Budget,
    ) -> Result<Vec<Self>> {
        let names = Vec::from_iter(sources.iter().map(|source| source.name.clone()));
        let (nets, others): (Vec<Source>, Vec<Source>) =
            sources.into_iter().partition(Source::is_net);
        let opened = Self::open_each(&others, options, budget).into_iter();
        let opened =
            opened.map(|(name, session)| session.map_err(|error| naming(&names, &name, error)));
        opened
            .chain((!nets.is_empty()).then(|| Self::open(&nets, options)))
            .collect()
    }
}
