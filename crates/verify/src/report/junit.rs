//! JUnit XML, which most CI systems show as a test run. It keeps to the schema of Jenkins.

use std::fmt::Display;
use std::io::{self, Read, Write};

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

use crate::{Run, Status, Verdict, text};
use tileproof_record::text::Printable;

/// Readers demand a time. Games are judged many at once, and a report is the same on each run.
const TIME: (&str, &str) = ("time", "0");

/// XML cannot hold most control characters, even as references.
fn printable(text: impl Display) -> String {
    Printable(text).to_string()
}

pub(super) fn write_case(out: &mut impl Write, verdict: &Verdict) -> io::Result<()> {
    let source = verdict.source();
    let first = verdict.problems().first();
    let file = source.map_or("tileproof".into(), |source| printable(source.name()));
    let name = source.map_or("all games".into(), printable);
    let details = text::details(verdict).join("\n");
    let write_outcome = |xml: &mut Writer<_>| {
        let outcome = match (verdict.status(), first) {
            (status, Some(problem)) => xml
                .create_element(if status == Status::Unreadable { "error" } else { "failure" })
                .with_attribute(("type", problem.code().name()))
                .with_attribute(("message", &*printable(format_args!("{problem:#}")))),
            (Status::Consistent, None) => xml
                .create_element("skipped")
                .with_attribute(("message", "consistent: there are no moves to replay")),
            _ => xml.create_element("system-out"),
        };
        outcome.write_text_content(BytesText::new(&details)).map(drop)
    };
    Writer::new(&mut *out)
        .create_element("testcase")
        .with_attributes([("classname", &*file), ("name", &*name), TIME])
        .write_inner_content(write_outcome)?;
    writeln!(out)
}

/// The run's own problems get one more case.
pub(super) fn write_suite(
    out: &mut impl Write,
    cases: &mut impl Read,
    run: &Run,
) -> io::Result<()> {
    let mut closing = run.closing_verdict();
    let mut run = run.clone();
    if let Some(verdict) = &mut closing {
        run.add(verdict);
    }
    let counts = [
        ("name", "tileproof".into()),
        ("tests", run.total().to_string()),
        ("failures", run.count(Status::Invalid).to_string()),
        ("errors", run.count(Status::Unreadable).to_string()),
    ];
    let counts = counts.each_ref().map(|(key, count)| (*key, count.as_str()));
    let skipped = run.count(Status::Consistent).to_string();
    let mut xml = Writer::new_with_indent(&mut *out, ' ', 0);
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    xml.create_element("testsuites")
        .with_attributes(counts)
        .with_attribute(TIME)
        .write_inner_content(|xml| {
            let suite = xml
                .create_element("testsuite")
                .with_attributes(counts)
                .with_attributes([("skipped", &*skipped), TIME]);
            suite.write_inner_content(|xml| {
                writeln!(xml.get_mut())?;
                io::copy(cases, xml.get_mut())?;
                closing.as_ref().map_or(Ok(()), |verdict| write_case(xml.get_mut(), verdict))
            })?;
            Ok(())
        })?;
    writeln!(out)
}
