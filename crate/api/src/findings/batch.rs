//! Findings of files that were checked together, where one calls another.

use super::Finding;

/// Moves each finding to the file that holds its first element, unless that file has it already.
/// Each file comes as its name and its findings.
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
        for id in &mut finding.elements {
            *id = own_id(id).to_owned();
        }
        let is_known = home
            .iter()
            .flat_map(Finding::and_consequences)
            .any(|known| overlap(known, &finding));
        // Each rule is its own file's.
        if finding.kind.is_rule() || !is_known {
            home.push(finding);
        }
    }
}

fn overlap(one: &Finding, other: &Finding) -> bool {
    one.kind.name() == other.kind.name()
        && one.elements.iter().any(|id| other.elements.contains(id))
}

/// An id without the `@` and number that it got because a calling file has the same one.
fn own_id(id: &str) -> &str {
    match id.rsplit_once('@') {
        Some((own, number)) if number.parse::<u8>().is_ok() => own,
        _ => id,
    }
}
