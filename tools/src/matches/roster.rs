//! Whether the brains of two sets of terms are the same ones, so that their games may be pooled.

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::{
    entrant::Entrant,
    terms::{Terms, differing_keys},
};

/// For each brain of `part`, its index in `whole`, which may have more and in another order.
pub fn indices(part: &[Entrant], whole: &[Entrant]) -> Result<Vec<usize>> {
    let mut indices = Vec::new();
    for brain in part {
        let free = (0..whole.len()).filter(|index| !indices.contains(index));
        let namesakes = free.filter(|&index| is_namesake(brain, &whole[index]));
        let index = namesakes.min_by_key(|&index| check_same(brain, &whole[index]).is_err());
        let index = index.with_context(|| format!("the brain {} is missing", brain.name))?;
        check_same(brain, &whole[index])?;
        indices.push(index);
    }
    // It is the one that a gauntlet or an SPRT is about.
    ensure!(indices[0] == 0, "{} is no longer the first brain", part[0].name);
    Ok(indices)
}

/// A name that comes from the file depends on the other brains, so it may differ.
fn is_namesake(one: &Entrant, other: &Entrant) -> bool {
    one.name == other.name || one.program == other.program && one.is_named_after_file() && other.is_named_after_file()
}

fn check_same(one: &Entrant, other: &Entrant) -> Result<()> {
    if let Some(keys) = differing_keys(one, other, &["name", "checksums"]) {
        bail!("{} has other settings: {}", one.name, keys.replace("pace", "limits"));
    }
    let differs = |&(name, ours): &(&String, &String)| other.checksums.get(name).is_some_and(|theirs| theirs != ours);
    match one.checksums.iter().find(differs) {
        Some((name, _)) => bail!("{}'s file {name} has changed", one.name),
        None => Ok(()),
    }
}

/// The terms under which a match with the `stored` ones goes on as `given`: the new brains follow the stored ones.
pub fn continued(stored: &Terms, given: &Terms) -> Result<Terms> {
    if let Some(differences) = stored.differences(given) {
        bail!("it was started with other settings ({differences}); name a new file");
    }
    let refusal = |cause| anyhow!("its games were played by other brains ({cause}); name a new file");
    let known = indices(&stored.brains, &given.brains).map_err(refusal)?;
    let order = known.iter().copied().chain((0..given.brains.len()).filter(|index| !known.contains(index)));
    let mut terms = given.clone();
    terms.brains = order.map(|index| given.brains[index].clone()).collect();
    terms.added = stored.added + given.brains.len() - known.len();
    for (old, new) in stored.brains.iter().zip(&mut terms.brains).filter(|(old, _)| !old.checksums.is_empty()) {
        let is_gone = |name: &&String| !new.checksums.contains_key(*name) && !new.unchecked.contains(name);
        if let Some(name) = old.checksums.keys().find(is_gone) {
            return Err(refusal(anyhow!("{}'s file {name} is gone", old.name)));
        }
        // A file that was not there at the start is one that the brain writes.
        new.checksums.retain(|name, _| old.checksums.contains_key(name));
    }
    Ok(terms)
}
