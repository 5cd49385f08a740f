//! Every rung against the CPU, and what a model does at the edges of its context.

use anyhow::{Result, ensure};
use gpu_test::Test;
use harness::check::{equal, identical, refused};
use language_model::{
    Config, Model, Options, Rope, Sampling, Seeded, Stretch, Variant, check,
};

use super::turn::take_turn;

const PROMPT: [u32; 3] = [100, 0, 37];

pub fn tests() -> Vec<Test> {
    let mut tests = vec![
        Test::host(a_graph_gives_the_bits_of_its_launches),
        Test::host(a_full_context_ends_the_text_and_refuses_more),
        Test::host(any_end_token_ends_the_text),
        Test::host(a_seed_fixes_the_draws_and_each_replay_makes_a_new_one),
        Test::host(bad_input_leaves_the_model_as_it_was),
        Test::host(a_model_that_cannot_fit_is_refused_at_once),
    ];
    for &variant in Variant::ALL {
        for (name, seeded) in
            [("narrowest", narrowest()), ("long_rows", long_rows()), ("wide", wide())]
        {
            let options = Options { variant, ..Options::default() };
            let test = Test::host(move || {
                let _turn = take_turn();
                check(&seeded, options, &PROMPT, 2).map(drop)
            });
            tests.push(test.named(format!("{}::{name}", harness::name(variant))));
        }
    }
    tests.into_iter().map(Test::needs_device).collect()
}

/// The least of everything, with tied weights and a stretch that changes three of its four
/// frequencies.
fn narrowest() -> Seeded {
    let stretch = Some(Stretch {
        factor: 8.0,
        low_freq_factor: 1.0,
        high_freq_factor: 4.0,
        original_max_position_embeddings: 32.0,
    });
    let rope = Rope { theta: 100.0, stretch };
    let heads = Config { heads: 1, kv_heads: 1, head_dim: 8, ..Seeded::tiny().config };
    with(Config { width: 8, inner: 8, tied: true, rope, ..heads })
}

/// Rows that a block takes in several rounds, the last of them ragged.
fn long_rows() -> Seeded {
    with(Config { width: 8, inner: 2056, layers: 1, ..Seeded::tiny().config })
}

/// A norm that a block takes in several rounds, and four-bit groups of 128.
fn wide() -> Seeded {
    with(Config { width: 2056, layers: 1, ..narrowest().config })
}

fn with(config: Config) -> Seeded {
    Seeded { config, ..Seeded::tiny() }
}

fn text(model: &mut Model, prompt: &[u32], most: usize) -> Result<Vec<u32>> {
    model.generate(prompt).take(most).collect()
}

fn a_graph_gives_the_bits_of_its_launches() -> Result<()> {
    let _turn = take_turn();
    let [launched, replayed, overlapped] =
        [Variant::Fused, Variant::Graph, Variant::Overlapped].map(|variant| {
            let options = Options { variant, ..Options::default() };
            let mut model = Model::new(&Seeded::tiny(), options)?;
            text(&mut model, &PROMPT, 3)?;
            model.logits()
        });
    let launched = launched?;
    identical(&replayed?, &launched)?;
    identical(&overlapped?, &launched)
}

fn a_full_context_ends_the_text_and_refuses_more() -> Result<()> {
    let _turn = take_turn();
    // The default capacity is larger, and the model's own limit holds.
    let seeded = with(Config { context: 70, ..narrowest().config });
    let want = check(&seeded, Options::default(), &PROMPT, 67)?;
    let mut model = Model::new(&seeded, Options::default())?;
    refused(model.read(&[1; 71]), &["holds 70 tokens", "not 71"])?;
    equal(&text(&mut model, &PROMPT, 1000)?, &want)?;
    refused(model.advance(), &["room for 0"])?;
    model.clear()?;
    equal(&text(&mut model, &PROMPT, 2)?, &want[..2])
}

fn any_end_token_ends_the_text() -> Result<()> {
    let _turn = take_turn();
    let endless =
        text(&mut Model::new(&Seeded::tiny(), Options::default())?, &PROMPT, 3)?;
    ensure!(endless[0] != endless[1], "{endless:?} repeats too soon");
    let end_tokens = vec![u32::MAX, endless[1]];
    let seeded = with(Config { end_tokens, ..Seeded::tiny().config });
    let mut model = Model::new(&seeded, Options::default())?;
    equal(&text(&mut model, &PROMPT, 1000)?, &endless[..1])
}

fn a_seed_fixes_the_draws_and_each_replay_makes_a_new_one() -> Result<()> {
    let _turn = take_turn();
    // So hot that the logits hardly count, and one draw would give one token for ever.
    let drawn = |variant, seed| {
        let sampling = Sampling { temperature: 1e6, seed, ..Sampling::default() };
        let options = Options { variant, sampling, ..Options::default() };
        text(&mut Model::new(&narrowest(), options)?, &[1], 6)
    };
    let first = drawn(Variant::Graph, 1)?;
    equal(&drawn(Variant::Fused, 1)?, &first)?;
    ensure!(drawn(Variant::Graph, 2)? != first, "another seed gave {first:?} again");
    let repeats = first.windows(2).filter(|pair| pair[0] == pair[1]).count();
    ensure!(repeats < 2, "the draws do not move on: {first:?}");
    Ok(())
}

fn bad_input_leaves_the_model_as_it_was() -> Result<()> {
    let _turn = take_turn();
    let mut model = Model::new(&narrowest(), Options::default())?;
    let room = model.room();
    refused(model.advance(), &["read a prompt first"])?;
    refused(model.read(&[]), &["no tokens"])?;
    refused(model.read(&[1, 101]), &["no token 101", "vocabulary of 101"])?;
    equal(&[model.generate(&[]).count(), model.room()], &[1, room])?;
    equal(
        &[model.read(&PROMPT)?],
        &check(&narrowest(), Options::default(), &PROMPT, 0)?,
    )
}

fn a_model_that_cannot_fit_is_refused_at_once() -> Result<()> {
    let _turn = take_turn();
    let new = |config, capacity| {
        Model::new(&with(config), Options { capacity, ..Options::default() })
    };
    let (side, tiny) = (Config::MAX_SIDE, || Seeded::tiny().config);
    let largest =
        Config { width: side, inner: side, layers: Config::MAX_LAYERS, ..tiny() };
    refused(new(largest, usize::MAX), &["of GPU memory", "four-bit"])?;
    refused(new(Config { width: 60, ..tiny() }, 1), &["hidden_size is 60"])?;
    refused(new(tiny(), 0), &["capacity is 0"])
}
