//! Findings of files that were checked together, where one calls another.

use super::Finding;

/// An id without the number that it got because a calling file has the same one.
fn own_id(id: &str) -> &str {
    id.rsplit_once('@')
        .filter(|(_, number)| number.parse::<u8>().is_ok())
        .map_or(id, |(id, _)| id)
}

/// Moves each finding to the file that holds its first element, unless that file has it already.
pub fn distribute(files: &mut [(&str, &mut Vec<Finding>)]) {
    let names: Vec<&str> = files.iter().map(|(name, _)| *name).collect();
    let mut moving = Vec::new();
    for (name, findings) in files.iter_mut() {
        moving.extend(findings.extract_if(.., |finding| {
            finding.file != *name && names.contains(&finding.file.as_str())
        }));
    }
    for mut finding in moving {
        let Some((_, home)) = files.iter_mut().find(|(name, _)| *name == finding.file) else {
            continue;
        };
        finding
            .elements
            .iter_mut()
            .for_each(|id| *id = own_id(id).to_owned());
        let is_same = |known: &Finding| {
            known.kind == finding.kind
                && known
                    .elements
                    .iter()
                    .any(|it| finding.elements.contains(it))
        };
        // Each rule is its own file's.
        if finding.kind == "rule" || !home.iter().flat_map(Finding::and_consequences).any(is_same) {
            home.push(finding);
        }
    }
}
