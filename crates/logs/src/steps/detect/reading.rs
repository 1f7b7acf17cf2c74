//! The settings that give a schema with nothing guessed.

use std::num::NonZeroUsize;

use tileproof_record::Format;
use tileproof_record::names::Role;

use super::sample::Sample;
use crate::parse::Scope;
use crate::steps::schema::{Schema, SchemaField};
use crate::{BoardTiming, Numbering, Reading};

pub(super) fn of(schema: &Schema, sample: &Sample) -> Reading {
    let given = &sample.options.reading;
    let name = |field: &SchemaField| schema.shown_name(&field.name).to_owned();
    let of_steps = || schema.fields.iter().filter(|field| field.scope == Scope::Step);
    let mut others = given.field.clone();
    let mut first_of = |roles: &[Role]| {
        let first = of_steps().find(|field| roles.contains(&field.role) && field.shift.is_some());
        for field in of_steps().filter(|field| {
            roles.contains(&field.role) && first.is_none_or(|first| first.name != field.name)
        }) {
            let role = if field.shift.is_none() && field.role == Role::Score {
                Role::FinalScore
            } else {
                field.role
            };
            others.extend(
                Some(format!("{}={role}", name(field)))
                    .filter(|mapping| !given.field.contains(mapping)),
            );
        }
        Some(first.map_or("none".into(), name))
    };
    let or_none = |names: Vec<String>| if names.is_empty() { vec!["none".into()] } else { names };

    let moves = schema.moves().map(|moves| &schema.fields[moves]);
    let is_before = match moves {
        _ if schema.has_next_board => true,
        Some(moves) => moves.shift == Some(1),
        None => of_steps().any(|field| field.shift == Some(1)),
    };
    let is_number = |field: &&SchemaField| {
        field.role == Role::Move
            && field.symbols.len() == 4
            && !crate::spelling::KEYBOARDS.iter().any(|keys| keys[0] == field.symbols[0].0)
    };
    let after_move = |field: &SchemaField| {
        if field.is_beside_boards {
            isize::from(is_before && !schema.has_next_board)
        } else {
            (!field.is_leading).into()
        }
    };
    let is_about_before = |field: &&SchemaField| {
        !matches!(field.role, Role::Board | Role::Move)
            && field.shift == Some(after_move(field) - 1)
    };
    Reading {
        format: Some(Format::Steps),
        cells: Some(schema.coding.cells),
        divisor: schema.coding.divisor,
        planes: schema.coding.planes,
        layout: Some(schema.coding.layout),
        order: Some(sample.order),
        environments: NonZeroUsize::new(schema.key.turns),
        numbering: of_steps()
            .find(is_number)
            .map(|field| Numbering(std::array::from_fn(|place| field.symbols[place].1))),
        board_timing: Some(if is_before { BoardTiming::Before } else { BoardTiming::After }),
        board_field: Some(name(&schema.fields[0])),
        next_board_field: Some(if schema.has_next_board {
            name(&schema.fields[1])
        } else {
            "none".into()
        }),
        move_field: first_of(&[Role::Move]),
        score_field: first_of(&[Role::Score]),
        reward_field: first_of(&[Role::Reward]),
        done_field: first_of(&[Role::Over, Role::Done]),
        legal_moves_field: first_of(&[Role::LegalMoves]),
        game_field: or_none(schema.key.ids.iter().map(|id| id.to_string()).collect()),
        before_field: or_none(of_steps().filter(is_about_before).map(name).collect()),
        field: others,
        ..given.clone()
    }
}
