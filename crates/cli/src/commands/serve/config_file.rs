//! A TOML file of flags.

use std::ffi::OsString;
use std::path::Path;

use anyhow::{Context, bail};
use clap::{Arg, Command};
use toml::{Table, Value};

use crate::inputs::read_toml;

/// The flags of `command` that the file sets, each with its id. Paths start from the file's folder.
pub(super) fn flags(path: &Path, command: &Command) -> anyhow::Result<Vec<(String, OsString)>> {
    let table: Table = read_toml(path)?;
    let mut flags = Vec::new();
    for (key, value) in table {
        let id = key.to_lowercase().replace('-', "_");
        let settings = || command.get_arguments().filter(|arg| arg.get_id() != "config");
        let Some(arg) = settings().find(|arg| arg.get_id() == id.as_str()) else {
            let known: Vec<_> = settings().map(|arg| arg.get_id().as_str()).collect();
            bail!("found the key {key:?}, expected one of {}", known.join(", "));
        };
        let takes_list = matches!(arg.get_action(), clap::ArgAction::Append);
        let values = match value {
            Value::Array(values) if takes_list => values,
            value => vec![value],
        };
        for value in values {
            let flag = flag(arg, value, path).with_context(|| key.clone())?;
            flags.extend(flag.map(|flag| (id.clone(), flag)));
        }
    }
    Ok(flags)
}

/// None for a switch that is off.
fn flag(arg: &Arg, value: Value, file: &Path) -> anyhow::Result<Option<OsString>> {
    let mut flag = OsString::from(format!("--{}", arg.get_long().unwrap_or_default()));
    let is_path = arg.get_value_names().is_some_and(|names| names == ["FILE"]);
    let text: OsString = match (arg.get_action().takes_values(), value) {
        (false, Value::Boolean(is_on)) => return Ok(is_on.then_some(flag)),
        (false, other) => bail!("found {}, expected true or false", other.type_str()),
        (true, Value::String(path)) if is_path => file.with_file_name("").join(path).into(),
        (true, Value::String(text)) => text.into(),
        (true, Value::Integer(number)) => number.to_string().into(),
        (true, other) => bail!("found {}, expected a string or an integer", other.type_str()),
    };
    flag.push("=");
    flag.push(text);
    Ok(Some(flag))
}
