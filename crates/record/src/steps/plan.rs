//! Chooses the reading of a log on as few of its first rows as will do.

use std::sync::Arc;

use super::bind::Binder;
use super::front::FrontEnd;
use super::link::is_young;
use super::mismatch::Mismatch;
use super::resolve::{self, Head, Pins};
use super::schema::Schema;
use super::table::{Columns, Row};
use super::typed::{Form, TypedRow};
use crate::{Order, ReadError, ReadOptions, Says, Spawns};

/// The rows on which a reading is chosen.
pub(super) const SAMPLE_ROWS: usize = 20_000;
/// Enough if they have some whole games, and the rows after them have the same form.
const FEW_ROWS: usize = 800;
/// A sample in which no game goes on may be of very many parallel ones, and is made this large.
const MANY_ROWS: usize = 8 * SAMPLE_ROWS;
const FIELDS_FOR_A_ROW: usize = 26;

/// A log that can be read from its start again.
pub(super) trait Log {
    fn sample(&mut self, most_rows: usize) -> Result<Sampled, Mismatch>;

    /// The rows of at least the last sample.
    fn start(&mut self) -> Box<dyn FrontEnd + '_>;
}

/// The first rows of a log.
#[derive(Default)]
pub(super) struct Sampled {
    pub rows: Vec<Row>,
    pub columns: Columns,
    pub is_whole: bool,
    pub damage: Option<ReadError>,
}

impl Sampled {
    pub(super) fn of(front_end: &mut dyn FrontEnd, most_rows: usize) -> Self {
        let (mut sampled, mut fields) = (Self::default(), 0);
        while let Some(row) = front_end.next_row(&mut sampled.columns) {
            match row {
                Ok(row) => {
                    fields += row.fields.len();
                    sampled.rows.push(row);
                }
                Err(error) => drop(sampled.damage.get_or_insert(error)),
            }
            if sampled.rows.len() >= most_rows
                || fields >= most_rows.max(SAMPLE_ROWS) * FIELDS_FOR_A_ROW
            {
                return sampled;
            }
        }
        Self { is_whole: true, ..sampled }
    }
}

/// How one log is to be read.
pub(super) struct Plan {
    pub columns: Columns,
    pub pins: Pins,
    pub binder: Binder,
    pub form: Option<Arc<Form>>,
    /// All the rows in order of play, of a log that has the newest first.
    pub turned_rows: Option<Vec<Row>>,
    typed: Vec<TypedRow>,
}

impl Plan {
    pub(super) fn of(
        log: &mut dyn Log,
        is_prose: bool,
        options: &ReadOptions,
    ) -> Result<Self, Mismatch> {
        let (mut options, mut most_rows) = (options.clone(), FEW_ROWS);
        loop {
            let Sampled { mut rows, columns, is_whole, damage } = log.sample(most_rows)?;
            let is_turned = options.reading.order == Some(Order::NewestFirst);
            let is_whole = is_whole && !(is_turned && damage.is_some());
            if is_turned {
                rows.reverse();
            }
            let (is_first_try, is_last_try) =
                (!is_whole && most_rows == FEW_ROWS, is_whole || most_rows == MANY_ROWS);
            let resolved = Pins::new(&options.reading, &columns).and_then(|pins| {
                let head = Head {
                    rows: &rows,
                    columns: &columns,
                    pins: &pins,
                    options: &options,
                    is_prose,
                };
                Ok((head.resolve(is_last_try)?, pins))
            });
            match resolved {
                Ok((schema, pins)) if is_whole || !is_turned => {
                    let is_settled = schema.is_settled;
                    let mut plan = Self::new(schema, columns, pins, &rows, is_turned);
                    if !is_first_try {
                        plan.turned_rows = is_turned.then(|| rows.clone());
                        let count = rows.len();
                        plan.learn(&mut rows.into_iter(), count, &options);
                        return Ok(plan);
                    }
                    if is_settled
                        && plan.form.is_some()
                        && plan.learn(&mut *log.start(), SAMPLE_ROWS, &options)
                    {
                        return Ok(plan);
                    }
                    most_rows = SAMPLE_ROWS;
                }
                _ if is_first_try => most_rows = SAMPLE_ROWS,
                Err(Mismatch::NewestFirst) => options.reading.order = Some(Order::NewestFirst),
                Ok(_)
                | Err(Mismatch::Unjoined { has_moves: true, .. } | Mismatch::Shuffled { .. })
                    if !is_last_try =>
                {
                    most_rows = MANY_ROWS;
                }
                other => return Err(other.err().unwrap_or(Mismatch::NewestFirst)),
            }
        }
    }

    fn new(schema: Schema, columns: Columns, pins: Pins, rows: &[Row], is_turned: bool) -> Self {
        /// The first row of a game often lacks a move, and its last has more fields.
        const MODELS: [usize; 3] = [5, 11, 2];
        let mut models = MODELS.iter().filter_map(|&at| rows.get(at)).filter(|_| !is_turned);
        let form = models.find_map(|model| Form::of(model, &schema, &columns)).map(Arc::new);
        Self {
            columns,
            pins,
            binder: Binder::new(schema, usize::MAX),
            form,
            turned_rows: None,
            typed: Vec::new(),
        }
    }

    /// Binds the next rows, and gives the number of those that were typed; none at the end of the log.
    pub(super) fn advance(&mut self, rows: &mut dyn FrontEnd) -> Option<usize> {
        if let Some(form) = &self.form {
            rows.typed_rows(form, &mut self.typed);
            if !self.typed.is_empty() {
                self.binder.push_typed(&self.typed, form, &self.columns);
                return Some(self.typed.len());
            }
        }
        let row = rows.next_row(&mut self.columns);
        let bindings = &mut self.binder.schema.bindings;
        for (index, column) in self.columns.list.iter().enumerate().skip(bindings.len()) {
            bindings.push(resolve::by_name(index, column, &self.pins));
        }
        match row {
            Some(Ok(row)) => self.binder.push(row, &self.columns),
            // The games so far are judged up to the damage, and taken up again after it.
            Some(Err(damage)) => {
                self.binder.close(&self.columns);
                self.binder.add_damage(damage);
            }
            None => {
                self.binder.close(&self.columns);
                return None;
            }
        }
        Some(0)
    }

    /// Finds how the games of the first `count` rows open, and whether they are cut off at a fixed
    /// length. The binder then starts afresh. True if nearly all those rows had the usual form.
    fn learn(&mut self, rows: &mut dyn FrontEnd, count: usize, options: &ReadOptions) -> bool {
        /// A log may have a line or two of its own for each game.
        const TYPED_FOR_AN_ODD_ROW: usize = 16;
        let (mut typed, mut odd) = (0, 0);
        while typed + odd < count
            && let Some(more) = self.advance(rows)
        {
            (typed, odd) = (typed + more, odd + usize::from(more == 0));
        }
        self.binder.close(&self.columns);
        // The games by the number of tiles that they open with, and the lengths of those flagged as done.
        let (mut openings, mut cut_off, mut longest) = ([0_usize; 5], Vec::new(), 0);
        while let Some((_, Ok(replay))) = self.binder.next_game() {
            if let Spawns::Boards { first, .. } = replay.spawns
                && is_young(&first)
            {
                openings[first.tiles().count()] += 1;
            }
            longest = longest.max(replay.events.len());
            if replay.statements.iter().any(|statement| statement.says == Says::Done(true)) {
                cut_off.push(replay.events.len());
            }
        }
        let mut schema = self.binder.schema.clone();
        if !options.reading.transitions {
            let at_longest = cut_off.iter().filter(|&&length| length == longest);
            schema.fixed_length = (at_longest.count() > 1).then_some(longest);
            let usual = [3, 1, 2].into_iter().max_by_key(|&tiles| openings[tiles]);
            schema.opening_tiles = usual.filter(|_| !schema.starts_late);
        }
        self.binder = Binder::new(schema, options.max_size);
        odd * TYPED_FOR_AN_ODD_ROW <= typed
    }
}
