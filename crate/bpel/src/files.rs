//! The files that are opened together: their processes, what their WSDL defines, and what is
//! missing.

use super::outline::{Import, Outline, file_name};
use super::read::read;
use super::tree::Process;
use super::wsdl::Interfaces;
use faultline_base::Error;
use faultline_base::text::parse_xml;
use faultline_bpmn::file::tag;

#[derive(Clone)]
pub struct Files {
    pub processes: Vec<Process>,
    pub interfaces: Interfaces,
    /// The location, or else the namespace, of each import that is not among the files.
    pub missing: Vec<String>,
    /// Why a file beside the first was left out.
    pub unreadable: Vec<String>,
}

impl Files {
    /// An error comes with the index of its file.
    pub fn read(names: &[String], texts: &[String]) -> Result<Self, (usize, Error)> {
        let (mut documents, mut unreadable) = (Vec::new(), Vec::new());
        for (file, text) in texts.iter().enumerate() {
            match parse_xml(text) {
                Ok(document) => documents.push((file, document)),
                Err(error) if file == 0 => return Err((file, error)),
                Err(error) => unreadable.push(format!(
                    "{} was left out ({error})",
                    file_name(&names[file])
                )),
            }
        }
        let roots = || {
            documents
                .iter()
                .map(|(file, document)| (*file, document.root_element()))
        };
        let outlines: Vec<(usize, Outline)> = roots()
            .filter_map(|(file, root)| Some((file, Outline::of(root)?)))
            .collect();
        let mut interfaces = Interfaces::default();
        roots()
            .filter(|(_, root)| tag(*root) != "process")
            .for_each(|(_, root)| interfaces.add(root));
        let processes = roots().filter(|(_, root)| tag(*root) == "process");
        let processes = processes
            .map(|(file, root)| read(root, file, &interfaces).map_err(|error| (file, error)));
        let processes = processes.collect::<Result<_, _>>()?;
        let is_there = |import: &&Import| {
            outlines
                .iter()
                .any(|(file, outline)| outline.serves(&names[*file], import))
        };
        let absent = outlines
            .iter()
            .flat_map(|(_, outline)| &outline.imports)
            .filter(|import| !is_there(import));
        let missing: indexmap::IndexSet<String> =
            absent.map(|import| import.title().to_owned()).collect();
        Ok(Self {
            processes,
            interfaces,
            missing: missing.into_iter().collect(),
            unreadable,
        })
    }
}
