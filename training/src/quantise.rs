//! Between the floats that are trained and the integers that play.

use anyhow::{Result, ensure};
use guzhi::nnue::{
    SideWeights,
    spec::{TENSORS, TensorSpec},
};

/// One side's tensors, by id.
pub type FloatWeights = Vec<Vec<f32>>;

/// The least and the most that a tensor's format can hold.
pub fn bounds(tensor: &TensorSpec) -> [f32; 2] {
    [tensor.format.least, tensor.format.most].map(|bound| f32::from(bound) / tensor.format.one as f32)
}

pub fn dequantise(weights: &SideWeights) -> FloatWeights {
    let floats = |tensor: &TensorSpec| {
        weights.numbers(tensor).into_iter().map(|number| f32::from(number) / tensor.format.one as f32).collect()
    };
    TENSORS.iter().map(floats).collect()
}

/// Refuses a weight that does not fit. Training clips the weights, so that means that it has diverged.
pub fn quantise(weights: &FloatWeights) -> Result<SideWeights<'static>> {
    for (tensor, floats) in TENSORS.iter().zip(weights) {
        let [least, most] = bounds(tensor);
        for float in floats {
            ensure!(
                (least..=most).contains(float),
                "a weight of {} is {float}, outside {least} to {most}",
                tensor.name
            );
        }
    }
    let round = |tensor: &TensorSpec, float: f32| (float * tensor.format.one as f32).round() as i16;
    Ok(SideWeights::from_fn(|tensor| weights[tensor.id].iter().map(|&float| round(tensor, float)).collect()))
}

#[cfg(test)]
mod tests {
    use guzhi::nnue::{Side, Weights, spec};

    use super::*;

    #[test]
    fn weights_come_back_exactly_and_one_that_does_not_fit_is_named() {
        let weights = Weights::embedded().side(Side::Caro);
        assert!(quantise(&dequantise(&weights)).unwrap() == weights);
        for (tensor, float) in
            [(spec::TRUNK_BIAS.spec(), 16.0), (spec::LINE_BIAS.spec(), 0.1), (spec::EMBEDDING.spec(), f32::NAN)]
        {
            let mut floats = dequantise(&weights);
            floats[tensor.id][3] = float;
            assert!(quantise(&floats).err().unwrap().to_string().contains(tensor.name));
        }
    }
}
