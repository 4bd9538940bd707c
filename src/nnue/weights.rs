//! The weights file: a [`tensor_file`] with each of the [`TENSORS`] for each [`Side`], as in `caro.trunk.weight`.

use std::collections::HashSet;

use anyhow::{Result, bail, ensure};

use super::{
    import,
    side::{Side, SideWeights},
    spec::{TENSORS, TensorSpec},
    tensor_file::{self, Dtype},
};

const HEADER: &[u8] = b"guzhi-weights 7\n";
static EMBEDDED: &[u8] = include_bytes!("weights.bin");

/// The bytes of a weights file of any version, known to be whole.
#[derive(Clone, Copy)]
pub struct Weights<'a>(&'a [u8]);

impl<'a> Weights<'a> {
    /// How the file starts in every version.
    pub const MAGIC: &'static [u8] = b"guzhi-weights ";

    /// A test checks these, as doing so at each start would read the weights of every rule into memory.
    pub fn embedded() -> Self {
        Self(EMBEDDED)
    }

    pub fn new(file: &'a [u8]) -> Result<Self> {
        let is_intact = if file.starts_with(import::HEADER_1) {
            import::is_plausible_version_1(file)
        } else if file.starts_with(import::HEADER_6) || file.starts_with(HEADER) {
            tensor_file::is_intact(file)
        } else {
            bail!("not a Guzhi weights file of version 1, 6 or 7")
        };
        ensure!(is_intact, "the weights are damaged or cut short");
        tensor_file::body(HEADER, file).map_or(Ok(()), refuse_unknown_tensors)?;
        Side::ALL.into_iter().try_for_each(|side| read_side(file, side).map(drop))?;
        Ok(Self(file))
    }

    pub fn bytes(self) -> &'a [u8] {
        self.0
    }

    pub fn side(self, side: Side) -> SideWeights<'a> {
        read_side(self.0, side).expect("the file was checked")
    }

    /// The bytes of a file with these weights.
    pub fn file<'b>(weights: impl FnMut(Side) -> SideWeights<'b>) -> Vec<u8> {
        let weights = Side::ALL.map(weights);
        let view = |(side, tensor): (Side, &TensorSpec)| {
            (name(side, tensor), tensor_file::view(dtype(tensor), &tensor.shape, &weights[side as usize].0[tensor.id]))
        };
        tensor_file::write(HEADER, every_tensor().map(view))
    }
}

fn every_tensor() -> impl Iterator<Item = (Side, &'static TensorSpec)> {
    Side::ALL.into_iter().flat_map(|side| TENSORS.iter().map(move |tensor| (side, tensor)))
}

fn name(side: Side, tensor: &TensorSpec) -> String {
    format!("{}.{}", side.name(), tensor.name)
}

fn dtype(tensor: &TensorSpec) -> Dtype {
    if tensor.format.bytes == 1 { Dtype::I8 } else { Dtype::I16 }
}

/// Without one of its layers, a network would play nonsense.
fn refuse_unknown_tensors(body: &[u8]) -> Result<()> {
    let known: HashSet<String> = every_tensor().map(|(side, tensor)| name(side, tensor)).collect();
    match tensor_file::read(body)?.names().into_iter().find(|&name| !known.contains(name)) {
        Some(unknown) => bail!("this build's network has no tensor {unknown:?}"),
        None => Ok(()),
    }
}

fn read_side(file: &[u8], side: Side) -> Result<SideWeights<'_>> {
    let Some(body) = tensor_file::body(HEADER, file) else { return import::read_side(file, side) };
    let stored = tensor_file::read(body)?;
    let find = |tensor| tensor_file::find(&stored, &name(side, tensor), dtype(tensor), &tensor.shape);
    let found: Vec<_> = TENSORS.iter().map(find).collect::<Result<_>>()?;
    Ok(SideWeights::new(|tensor| found[tensor.id].map(Into::into)))
}
