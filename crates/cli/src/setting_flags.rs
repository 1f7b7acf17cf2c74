//! A flag for each setting of a table.

use clap::{Arg, ArgAction, ArgMatches, Command};
use tileproof_record::settings::{Setting, Settings, Takes};

/// The settings that were given as flags, each with a value that it takes.
pub(crate) struct SettingFlags<T: 'static>(Vec<(&'static Setting<T>, String)>);

impl<T> SettingFlags<T> {
    pub(crate) fn given(&self) -> impl Iterator<Item = (&Setting<T>, &str)> {
        self.0.iter().map(|(setting, value)| (*setting, value.as_str()))
    }
}

fn flag<T: Settings>(setting: &'static Setting<T>) -> Arg {
    let help = setting.help.trim().trim_end_matches('.');
    let check = |text: &str| (setting.set)(&mut T::default(), text).map(|()| text.to_owned());
    let flag = Arg::new(setting.name).long(setting.name.replace('_', "-")).help(help);
    let flag = flag.value_parser(check).allow_hyphen_values(setting.name == "seed");
    match setting.takes {
        Takes::Switch => flag.action(ArgAction::Set).num_args(0).default_missing_value("true"),
        Takes::One(value) => flag.value_name(value),
        Takes::OneOf(value, all) => {
            flag.value_name(value).help(format!("{help}: {}", all.join(", ")))
        }
        Takes::Many(value) => flag.value_name(value).action(ArgAction::Append),
    }
}

impl<T: Settings> clap::Args for SettingFlags<T> {
    fn augment_args(command: Command) -> Command {
        command.args(T::ALL.iter().map(flag))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl<T: Settings> clap::FromArgMatches for SettingFlags<T> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut given = Vec::new();
        for setting in T::ALL {
            let values = matches.get_many::<String>(setting.name).into_iter().flatten();
            given.extend(values.map(|value| (setting, value.clone())));
        }
        Ok(Self(given))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|given| *self = given)
    }
}
